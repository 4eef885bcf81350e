package dev.tidelog.flink;

import dev.tidelog.ColumnBuilder;
import dev.tidelog.Table;
import dev.tidelog.WriteTask;
import dev.tidelog.WrittenFiles;
import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnVector;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.schema.Schema;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.sink2.CommittingSinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.metrics.Counter;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * One subtask's files: data files for an append, and staged events for an upsert. It keeps no
 * state, since every barrier takes all of its files along.
 */
final class RowWriter implements CommittingSinkWriter<RowData, WrittenFiles> {
  private static final int BATCH_ROWS = 2048;
  private static final int BATCH_BYTES = 2 << 20;

  private final SinkSettings settings;
  private final Schema schema;
  private final List<Function<RowData, @Nullable Object>> fields;
  private final List<ColumnBuilder> columns;
  private final WriteTask.Writer files;
  private final Counter bytesSent;
  private int rows;
  private long bytes;

  RowWriter(SinkSettings settings, WriterInitContext context) {
    Schema given = FlinkTypes.toDelta(settings.rowType());
    this.settings = settings;
    this.schema = settings.key().isEmpty() ? given : Upserts.events(given);
    this.fields =
        IntStream.range(0, given.size())
            .mapToObj(i -> FromFlink.field(settings.rowType(), i))
            .toList();
    this.columns =
        schema.fields().stream().map(field -> ColumnBuilder.of(field.type(), BATCH_ROWS)).toList();
    this.bytesSent = context.metricGroup().getNumBytesSendCounter();
    try (Table table = settings.open(context.getRestoredCheckpointId().isPresent())) {
      if (!settings.key().isEmpty()) {
        // Columns that do not fit must stop the job before a checkpoint holds their rows.
        var unused =
            Upserts.of(table.write(), settings.key(), () -> Rows.of(schema, List.of())).preview();
      }
      this.files =
          (settings.key().isEmpty() ? table.write().task() : table.write().stagingTask(schema))
              .open(schema, settings.address().options());
    }
  }

  @Override
  public void write(RowData row, Context context) {
    RowKind kind = row.getRowKind();
    if (!settings.key().isEmpty()) {
      columns
          .get(fields.size())
          .addBoolean(kind == RowKind.DELETE || kind == RowKind.UPDATE_BEFORE);
    } else if (kind != RowKind.INSERT) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "The sink to %s appends, and got a row of the kind %s. Give it a key to upsert by."
              .formatted(settings.address(), kind));
    }
    for (int i = 0; i < fields.size(); i++) {
      Object value = fields.get(i).apply(row);
      columns.get(i).add(value);
      bytes += weight(value);
    }
    if (++rows == BATCH_ROWS || bytes >= BATCH_BYTES) {
      flush(false);
    }
  }

  /** Returns about how much memory a value takes in a batch. */
  private static long weight(@Nullable Object value) {
    if (value instanceof String text) {
      return text.length();
    } else if (value instanceof byte[] binary) {
      return binary.length;
    } else if (value instanceof Collection<?> elements) {
      return elements.stream().mapToLong(RowWriter::weight).sum();
    } else if (value instanceof Map<?, ?> map) {
      return weight(map.keySet()) + weight(map.values());
    }
    return value instanceof Row struct
        ? IntStream.range(0, struct.schema().size()).mapToLong(i -> weight(struct.get(i))).sum()
        : Long.BYTES;
  }

  @Override
  public void flush(boolean endOfInput) {
    if (rows > 0) {
      files.write(
          ColumnBatch.of(
              schema,
              rows,
              columns.stream().map(ColumnBuilder::build).toArray(ColumnVector[]::new)));
    }
    rows = 0;
    bytes = 0;
  }

  @Override
  public Collection<WrittenFiles> prepareCommit() {
    WrittenFiles written = files.finish();
    bytesSent.inc(written.size());
    return written.rowCount() == 0 ? List.of() : List.of(written);
  }

  @Override
  public void close() {
    files.close();
  }
}
