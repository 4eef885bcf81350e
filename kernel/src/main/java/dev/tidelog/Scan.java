package dev.tidelog;

import dev.tidelog.data.ColumnBatches;
import dev.tidelog.data.Rows;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.filter.Filter;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.rows.RecordMapping;
import dev.tidelog.internal.scan.Members;
import dev.tidelog.internal.scan.SplitPlanner;
import dev.tidelog.internal.scan.TableScan;
import dev.tidelog.schema.Schema;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query on one version of a table. It is immutable, and reads nothing until it is run.
 *
 * <pre>{@code
 * try (Rows rows = snapshot.scan().select("id", "city").where(eq("city", "Oslo")).rows()) {
 *   for (Row row : rows) { ... }
 * }
 * }</pre>
 */
public final class Scan {
  private final LogState state;
  private final @Nullable Schema selected;
  private final @Nullable Filter filter;
  private final long limit;

  Scan(LogState state) {
    this(state, null, null, Long.MAX_VALUE);
  }

  private Scan(LogState state, @Nullable Schema selected, @Nullable Filter filter, long limit) {
    this.state = state;
    this.selected = selected;
    this.filter = filter;
    this.limit = limit;
  }

  /** Reads only these columns, in this order. An unknown one fails with {@code INVALID_INPUT}. */
  public Scan select(String... columns) {
    return select(List.of(columns));
  }

  /**
   * Reads only these columns, in this order. An unknown one fails with {@code INVALID_INPUT}. A
   * member of a struct, such as {@code address.city}, comes as a column of that whole name.
   */
  public Scan select(List<String> columns) {
    Schema table = state.metadata().schema();
    return new Scan(
        state,
        new Schema(columns.stream().map(name -> Members.select(table, name)).distinct().toList()),
        filter,
        limit);
  }

  /** Keeps the rows that match this filter too. It can use columns that are not selected. */
  public Scan where(Filter condition) {
    if (condition.equals(Filter.all())) {
      return this;
    }
    return new Scan(state, selected, filter == null ? condition : filter.and(condition), limit);
  }

  /** Stops after so many rows. */
  public Scan limit(long rows) {
    if (rows < 0) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT, "The limit " + rows + " is negative. Give 0 or more.");
    }
    return new Scan(state, selected, filter, rows);
  }

  /** Returns the columns that the rows will have. */
  public Schema schema() {
    return selected != null ? selected : state.metadata().schema();
  }

  /** Reads the rows, in no promised order and in bounded memory. Close them. */
  public Rows rows() {
    return batches().rows();
  }

  /**
   * Reads the same rows as columns, with no object for each value. A batch has from one to a few
   * thousand rows, and fewer the larger they are. Close the batches.
   */
  public ColumnBatches batches() {
    return TableScan.batches(state, schema(), filter, limit);
  }

  /**
   * Reads the rows as records, whose components are matched with columns by name. Only those
   * columns are read, whatever was selected. Close the stream.
   */
  public <T extends Record> Stream<T> as(Class<T> type) {
    return asBeans(type);
  }

  /** Does the same for {@link Beans}. */
  public <T> Stream<T> asBeans(Class<T> type) {
    return RecordMapping.objects(
        select(RecordMapping.of(type).columnsIn(state.metadata().schema())).rows(), type);
  }

  /**
   * Streams the files that can hold a matching row, going by partition values and statistics. The
   * limit plays no part. Close the stream.
   */
  public Stream<DataFile> files() {
    return TableScan.files(state, filter).map(file -> new DataFile(file, state));
  }

  /**
   * Cuts the scan into shares that other threads or processes can read. Small files are packed
   * together, up to 256 of them, and large ones are cut between row groups. The limit plays no
   * part. Close the stream.
   *
   * @param bytes the most that a split covers, unless a single row group is larger
   */
  public Stream<Split> splits(long bytes) {
    return SplitPlanner.plan(state, schema(), filter, bytes).map(Split::new);
  }
}
