package dev.tidelog.bench;

import static java.util.Objects.requireNonNull;

import dev.tidelog.ColumnBuilder;
import dev.tidelog.DataFile;
import dev.tidelog.Snapshot;
import dev.tidelog.Table;
import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.data.ColumnVector;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.filter.Filter;
import dev.tidelog.history.TimeBound;
import dev.tidelog.schema.Schema;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Tidelog, through its public API and with its defaults. */
final class TidelogContender implements Contender {
  private static final String CHECKSUM = "5e".repeat(32);

  /** Describes a file that no one reads, with the statistics that an engine would supply. */
  static DataFile file(String writer, long number) {
    return DataFile.of("part-" + writer + "-" + number + ".parquet", 1000, Map.of(), CHECKSUM)
        .withStatistics(
            "{\"numRecords\":10,\"minValues\":{\"id\":"
                + number
                + "},\"maxValues\":{\"id\":"
                + number
                + "},\"nullCount\":{\"id\":0}}");
  }

  static void createForFiles(Path table) {
    Table.create(table.toString(), Schema.parse("id long")).close();
  }

  @Override
  public void commitFiles(Path path, int commits) {
    createForFiles(path);
    try (Table table = Table.open(path.toString())) {
      for (int i = 0; i < commits; i++) {
        table.appendFiles(List.of(file("one", i)));
      }
    }
  }

  @Override
  public LongUnaryOperator versionsByTime(Path path) {
    Table table = Table.open(path.toString());
    return millis -> table.resolve(Instant.ofEpochMilli(millis), TimeBound.AT_OR_BEFORE).version();
  }

  @Override
  public String files(Path path, Optional<Selection> selection) {
    Filter filter =
        selection
            .map(
                only ->
                    Filter.eq("day", only.day())
                        .and(Filter.between("id", only.firstId(), only.lastId())))
            .orElse(Filter.all());
    FileTotals totals = new FileTotals();
    try (Table table = Table.open(path.toString());
        Stream<DataFile> files = table.latest().scan().where(filter).files()) {
      files.forEach(
          file ->
              totals.add(
                  file.path(),
                  file.size(),
                  selection.isPresent() ? "" : file.statistics().orElseThrow()));
    }
    return totals.answer();
  }

  @Override
  public void checkpoint(Path path) {
    try (Table table = Table.open(path.toString())) {
      table.checkpoint();
    }
  }

  @Override
  public String describe(Path path) {
    try (Table table = Table.open(path.toString())) {
      Snapshot latest = table.latest();
      Snapshot.Size size = latest.size();
      return latest.version()
          + " "
          + latest.time().timestamp().toEpochMilli()
          + " "
          + size.numFiles()
          + " "
          + size.sizeBytes();
    }
  }

  @Override
  public void appendRows(Path path, int rows) {
    Iterator<Row> source = LongStream.range(0, rows).mapToObj(MixedRows::row).iterator();
    try (Table table = Table.create(path.toString(), MixedRows.SCHEMA)) {
      table.append(Rows.of(MixedRows.SCHEMA, source, () -> {}));
    }
  }

  @Override
  public void appendBatches(Path path, int rows) {
    try (Table table = Table.create(path.toString(), MixedRows.SCHEMA)) {
      table.write().append(batches(0, rows));
    }
  }

  static ColumnBatches batches(int from, int to) {
    Iterator<ColumnBatch> source =
        IntStream.iterate(from, first -> first < to, first -> first + MixedRows.BATCH)
            .mapToObj(first -> batch(first, Math.min(MixedRows.BATCH, to - first)))
            .iterator();
    return ColumnBatches.of(MixedRows.SCHEMA, source, () -> {});
  }

  private static ColumnBatch batch(long first, int size) {
    ColumnBuilder[] columns =
        MixedRows.SCHEMA.fields().stream()
            .map(field -> ColumnBuilder.of(field.type(), size))
            .toArray(ColumnBuilder[]::new);
    for (long id = first; id < first + size; id++) {
      columns[0].addLong(id);
      columns[1].addLong(MixedRows.quantity(id));
      columns[2].addDouble(MixedRows.price(id));
      columns[3].add(MixedRows.city(id));
      columns[4].add(MixedRows.code(id));
      columns[5].addBoolean(MixedRows.paid(id));
      columns[6].addLong(MixedRows.epochDay(id));
      columns[7].addLong(MixedRows.epochMicros(id));
    }
    return ColumnBatch.of(
        MixedRows.SCHEMA,
        size,
        Stream.of(columns).map(ColumnBuilder::build).toArray(ColumnVector[]::new));
  }

  @Override
  public String scanRows(Path path) {
    MixedRows seen = new MixedRows();
    try (Table table = Table.open(path.toString());
        Rows rows = table.latest().scan().rows()) {
      for (Row row : rows) {
        Instant at = (Instant) requireNonNull(row.get(7));
        seen.add(
            row.getLong(0),
            row.getLong(1),
            row.getDouble(2),
            (String) requireNonNull(row.get(3)),
            (String) requireNonNull(row.get(4)),
            (Boolean) requireNonNull(row.get(5)),
            ((LocalDate) requireNonNull(row.get(6))).toEpochDay(),
            at.getEpochSecond() * 1_000_000 + at.getNano() / 1000);
      }
    }
    return seen.answer();
  }
}
