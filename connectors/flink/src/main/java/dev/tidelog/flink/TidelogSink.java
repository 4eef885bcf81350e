package dev.tidelog.flink;

import dev.tidelog.WrittenFiles;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.schema.Schema;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessageTypeInfo;
import org.apache.flink.streaming.api.connector.sink2.SupportsPreCommitTopology;
import org.apache.flink.streaming.api.connector.sink2.SupportsPreWriteTopology;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Writes a stream to a table exactly once, in one commit for each checkpoint. A job without
 * checkpoints commits when its input ends.
 *
 * <pre>{@code
 * stream.sinkTo(TidelogSink.builder("s3a://lake/orders", rowType).upsertBy("id").build()).uid("orders");
 * }</pre>
 */
public final class TidelogSink
    implements Sink<RowData>,
        SupportsPreWriteTopology<RowData>,
        SupportsPreCommitTopology<WrittenFiles, PendingCommit>,
        SupportsCommitter<PendingCommit> {
  private static final long serialVersionUID = 1;

  private final SinkSettings settings;

  private TidelogSink(SinkSettings settings) {
    this.settings = settings;
  }

  /**
   * Begins a sink for rows of a type, whose fields are matched with the table's columns by name. If
   * there is no table, the job creates one of that type.
   */
  public static Builder builder(String location, RowType rowType) {
    return new Builder(location, rowType);
  }

  /** Sends all events of one key to one writer, which keeps their order. */
  @Override
  public DataStream<RowData> addPreWriteTopology(DataStream<RowData> rows) {
    // The writers keep no keyed state, and a batch job must not sort their input.
    return settings.key().isEmpty()
        ? rows
        : new DataStream<>(
            rows.getExecutionEnvironment(),
            rows.keyBy(new KeyHash(settings), Types.INT).getTransformation());
  }

  @Override
  public SinkWriter<RowData> createWriter(WriterInitContext context) {
    return new RowWriter(settings, context);
  }

  @Override
  public SimpleVersionedSerializer<WrittenFiles> getWriteResultSerializer() {
    return StateFormat.FILES;
  }

  @Override
  public DataStream<CommittableMessage<PendingCommit>> addPreCommitTopology(
      DataStream<CommittableMessage<WrittenFiles>> files) {
    SingleOutputStreamOperator<CommittableMessage<PendingCommit>> collected =
        files
            .global()
            .transform(
                "Collect files",
                CommittableMessageTypeInfo.of(() -> PendingCommit.FORMAT),
                new CheckpointCollector(settings))
            .forceNonParallel();
    // Flink puts the sink's uid before this one, and refuses it if the sink has none.
    Transformation<?> writer = files.getTransformation();
    if ((writer instanceof PartitionTransformation ? writer.getInputs().get(0) : writer).getUid()
        != null) {
      collected.uid("collector");
    }
    return collected.global();
  }

  @Override
  public Committer<PendingCommit> createCommitter(CommitterInitContext context) {
    return new CheckpointCommitter(settings);
  }

  @Override
  public SimpleVersionedSerializer<PendingCommit> getCommittableSerializer() {
    return PendingCommit.FORMAT;
  }

  /** A hash of the key's values, which is the same in every process and for every form of a row. */
  private static final class KeyHash implements KeySelector<RowData, Integer> {
    private static final long serialVersionUID = 1;
    private final SinkSettings settings;
    private transient @Nullable List<Function<RowData, @Nullable Object>> fields;

    KeyHash(SinkSettings settings) {
      this.settings = settings;
    }

    @Override
    public Integer getKey(RowData row) {
      if (fields == null) {
        fields =
            settings.key().stream()
                .map(
                    name ->
                        FromFlink.field(settings.rowType(), settings.rowType().getFieldIndex(name)))
                .toList();
      }
      int hash = 0;
      for (Function<RowData, @Nullable Object> field : fields) {
        hash = 31 * hash + hash(field.apply(row));
      }
      return hash;
    }

    private static int hash(@Nullable Object value) {
      if (value instanceof Double || value instanceof Float) {
        // Adding zero makes -0.0 the 0.0 that it equals as a key.
        return Double.hashCode(((Number) value).doubleValue() + 0.0);
      }
      return value instanceof byte[] bytes ? Arrays.hashCode(bytes) : Objects.hashCode(value);
    }
  }

  /** Gathers a sink's options. */
  public static final class Builder {
    private final RowType rowType;
    private final Map<String, String> properties = new HashMap<>();
    private TableAddress address;
    private List<String> key = List.of();
    private List<String> partitioning = List.of();
    private boolean resumesAnyway;

    private Builder(String location, RowType rowType) {
      this.address = new TableAddress(location, Map.of());
      this.rowType = rowType;
    }

    /** Sets a store's option, such as {@code fs.s3a.endpoint}. */
    public Builder conf(String name, String value) {
      address = address.with(name, value);
      return this;
    }

    /**
     * Takes a changelog, in which the last row for a key wins and {@code DELETE} and {@code
     * UPDATE_BEFORE} remove it. Without this the sink appends, and refuses all but inserts.
     */
    public Builder upsertBy(String... columns) {
      key = List.of(columns);
      return this;
    }

    /** Partitions a table that the job creates, by columns or by {@code day(c)} and the like. */
    public Builder partitionedBy(String... partitions) {
      partitioning = List.of(partitions);
      return this;
    }

    /** Sets a property of a table that the job creates. */
    public Builder property(String name, String value) {
      properties.put(name, value);
      return this;
    }

    /**
     * Lets the job go on from a checkpoint at which the table does not stand. Rows are then
     * repeated if the table has later commits of the job, and missing if it has lost earlier ones.
     */
    public Builder resumeAnyway() {
      resumesAnyway = true;
      return this;
    }

    /** Returns the sink, or fails if a type or the key does not suit a table. */
    public TidelogSink build() {
      Schema schema = FlinkTypes.toDelta(rowType);
      List<String> exact = key.stream().map(name -> schema.field(name).name()).toList();
      for (String name : exact) {
        if (!rowType.getTypeAt(rowType.getFieldIndex(name)).getChildren().isEmpty()) {
          throw new TidelogException(
              ErrorCode.INVALID_INPUT,
              "The key column %s is a %s. Give a key of numbers, texts or times."
                  .formatted(name, schema.field(name).type()));
        }
      }
      return new TidelogSink(
          new SinkSettings(
              address, rowType, exact, partitioning, Map.copyOf(properties), resumesAnyway));
    }
  }
}
