package dev.tidelog.flink;

import dev.tidelog.Scan;
import dev.tidelog.Table;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.filter.Filter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.java.typeutils.ResultTypeQueryable;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Reads one version of a table in parallel, and if asked goes on with each later commit. A row's
 * timestamp is its commit's time, and that time follows the commit's rows as a watermark.
 *
 * <pre>{@code
 * DataStream<RowData> rows = TidelogSource.builder("s3a://lake/orders").asOf(noon).build().read(env);
 * }</pre>
 */
public final class TidelogSource
    implements Source<RowData, Assignment, Optional<List<Assignment>>>,
        ResultTypeQueryable<RowData> {
  private static final long serialVersionUID = 1;

  private final SourceSettings settings;

  private TidelogSource(SourceSettings settings) {
    this.settings = settings;
  }

  /** Begins a source for all columns of the version that is the latest when the job starts. */
  public static Builder builder(String location) {
    return new Builder(location);
  }

  /** Returns the type of the rows, as a {@link TidelogSink} takes it. */
  public RowType rowType() {
    return settings.rowType();
  }

  /**
   * Adds this source to a job, with its own timestamps and watermarks. Turn checkpoints on first if
   * it is continuous.
   */
  public DataStreamSource<RowData> read(StreamExecutionEnvironment environment) {
    return read(environment, environment.getParallelism());
  }

  DataStreamSource<RowData> read(StreamExecutionEnvironment environment, int parallelism) {
    var checkpoints = environment.getCheckpointConfig();
    if (settings.following() != null
        && settings.startsWithSnapshot()
        && parallelism != 1
        && (!checkpoints.isCheckpointingEnabled() || checkpoints.isUnalignedCheckpointsEnabled())) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "The changes of %s wait for an aligned checkpoint behind its snapshot, and this job takes none. Set execution.checkpointing.interval and leave unaligned checkpoints off, or set a parallelism of 1."
              .formatted(settings.address()));
    }
    return environment.fromSource(
        this, WatermarkStrategy.noWatermarks(), "Tidelog " + settings.address());
  }

  boolean sendsOnlyInserts() {
    return settings.following() == null || settings.following().appendsOnly();
  }

  @Override
  public TypeInformation<RowData> getProducedType() {
    return InternalTypeInfo.of(rowType());
  }

  @Override
  public Boundedness getBoundedness() {
    return settings.following() == null ? Boundedness.BOUNDED : Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<RowData, Assignment> createReader(SourceReaderContext context) {
    return new AssignmentReader(settings, context);
  }

  @Override
  public SplitEnumerator<Assignment, Optional<List<Assignment>>> createEnumerator(
      SplitEnumeratorContext<Assignment> context) {
    return restoreEnumerator(context, Optional.empty());
  }

  @Override
  public SplitEnumerator<Assignment, Optional<List<Assignment>>> restoreEnumerator(
      SplitEnumeratorContext<Assignment> context, Optional<List<Assignment>> state) {
    return new Assigner(settings, context, state);
  }

  @Override
  public SimpleVersionedSerializer<Assignment> getSplitSerializer() {
    return Assignment.FORMAT;
  }

  @Override
  public SimpleVersionedSerializer<Optional<List<Assignment>>> getEnumeratorCheckpointSerializer() {
    return Assigner.FORMAT;
  }

  /** Gathers a source's options. */
  public static final class Builder {
    private TableAddress address;
    private @Nullable List<String> selected;
    private Filter filter = Filter.all();
    private @Nullable Long version;
    private @Nullable Instant time;
    private long splitSize = 128 << 20;
    private boolean continuous;
    private boolean appendsOnly;
    private @Nullable Instant since;
    private Duration pause = Duration.ofMillis(250);
    private @Nullable String hold;
    private Duration holdFor = Duration.ZERO;

    private Builder(String location) {
      this.address = new TableAddress(location, Map.of());
    }

    /** Sets a store's option, such as {@code fs.s3a.endpoint}. */
    public Builder conf(String name, String value) {
      address = address.with(name, value);
      return this;
    }

    /** Reads the version that held at a time. */
    public Builder asOf(Instant instant) {
      time = instant;
      version = null;
      return this;
    }

    /** Reads a version. */
    public Builder atVersion(long number) {
      version = number;
      time = null;
      return this;
    }

    /** Reads only these columns, in this order. */
    public Builder select(String... columns) {
      selected = List.of(columns);
      return this;
    }

    /**
     * Keeps the rows that match this filter too, and skips the files and row groups that have none.
     */
    public Builder where(Filter condition) {
      filter = filter.equals(Filter.all()) ? condition : filter.and(condition);
      return this;
    }

    /** Sets how many bytes of files a reader is given at a time. The default is 128 MiB. */
    public Builder splitSize(long bytes) {
      if (bytes < 1) {
        throw new TidelogException(
            ErrorCode.INVALID_INPUT,
            "The size of a split is " + bytes + ". Give a positive number of bytes.");
      }
      splitSize = bytes;
      return this;
    }

    /** Goes on after the snapshot with a changelog of inserts, updates and deletes. */
    public Builder followChanges() {
      continuous = true;
      appendsOnly = false;
      return this;
    }

    /**
     * Goes on after the snapshot with inserts alone, and fails at a commit that deletes or updates
     * a row.
     */
    public Builder followAppends() {
      continuous = true;
      appendsOnly = true;
      return this;
    }

    /** Follows from the first commit at or after a time, with no snapshot. */
    public Builder since(Instant instant) {
      since = instant;
      return this;
    }

    /** Sets how long a follower that has caught up waits to look again. The default is 250 ms. */
    public Builder pollEvery(Duration interval) {
      if (interval.toMillis() < 1) {
        throw new TidelogException(
            ErrorCode.INVALID_INPUT,
            "The source would poll every " + interval + ". Give at least a millisecond.");
      }
      pause = interval;
      return this;
    }

    /**
     * Keeps what the last checkpoint has not read from cleanup and vacuum; see {@link
     * dev.tidelog.TableFollower#holding}.
     */
    public Builder holding(String name, Duration length) {
      hold = name;
      holdFor = length;
      return this;
    }

    /** Returns the source. It opens the table to learn the columns' types. */
    public TidelogSource build() {
      try (Table table = address.open()) {
        Scan scan = build(RowType.of(), List.of()).settings.snapshot(table).scan();
        return build(
            FlinkTypes.toFlink(
                (selected == null
                        ? scan
                        : scan.select(selected.stream().map(FlinkTypes::quote).toList()))
                    .schema()),
            List.of());
      }
    }

    TidelogSource build(RowType columns, List<SourceSettings.Mark> marks) {
      if (!continuous && (since != null || hold != null)) {
        throw new TidelogException(
            ErrorCode.INVALID_INPUT,
            "A starting time and a hold are for a source that follows the table. Follow its changes or its appends, or leave them out.");
      } else if (since != null && (version != null || time != null)) {
        throw new TidelogException(
            ErrorCode.INVALID_INPUT,
            "The source is to start both with a snapshot and without one. Give a snapshot's time or version, or a time to follow since.");
      }
      return new TidelogSource(
          new SourceSettings(
              address,
              columns,
              marks,
              filter,
              version,
              time,
              splitSize,
              continuous
                  ? new SourceSettings.Following(appendsOnly, since, pause, hold, holdFor)
                  : null));
    }
  }
}
