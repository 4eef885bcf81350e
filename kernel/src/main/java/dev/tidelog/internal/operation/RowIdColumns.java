package dev.tidelog.internal.operation;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnVector;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.column.Batching;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.internal.column.VectorBuilder;
import dev.tidelog.internal.definition.RowTracking;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.scan.DataFileReader;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Carries rows' ids and commit versions from one file to another. A row has them in two hidden
 * columns after the table's own, or where those are null, through its file's defaults.
 */
public final class RowIdColumns {
  private final List<Field> hidden;
  private final int columns;
  private final Schema written;
  private final Schema read;

  /** Takes the table's columns, and the version that says whether it keeps row ids. */
  public RowIdColumns(Schema table, LogState state) {
    this.hidden = RowTracking.columns(state);
    this.columns = table.size();
    this.written = new Schema(Stream.concat(table.fields().stream(), hidden.stream()).toList());
    this.read =
        new Schema(
            Stream.concat(written.fields().stream(), Stream.of(DataFileReader.ROW_INDEX)).toList());
  }

  /** Returns the id column and the version column, or neither. */
  public List<Field> hidden() {
    return hidden;
  }

  /**
   * Returns what to read from a file: the table's columns, the hidden ones, and last the row's
   * index.
   */
  public Schema read() {
    return read;
  }

  /**
   * Returns rows that were read from a file as they go into another, with the ids and versions that
   * they have.
   */
  public ColumnBatch copied(AddFile source, ColumnBatch rows) {
    return Batching.batch(
        written,
        rows.size(),
        i ->
            i < columns
                ? rows.column(i)
                : i == columns
                    ? ids(source, rows)
                    : orElse(rows.column(i), row -> source.defaultRowCommitVersion()));
  }

  /**
   * Returns the new values of rows that were read from a file. They keep their ids, and take the
   * commit's version.
   */
  public ColumnBatch updated(AddFile source, ColumnBatch old, ColumnBatch values) {
    return Batching.batch(
        written,
        values.size(),
        i ->
            i < columns
                ? values.column(i)
                : i == columns ? ids(source, old) : Vector.nulls(values.size()));
  }

  /** Returns new rows, which take both from the commit. */
  public ColumnBatch inserted(ColumnBatch values) {
    return Batching.batch(
        written, values.size(), i -> i < columns ? values.column(i) : Vector.nulls(values.size()));
  }

  private Vector ids(AddFile source, ColumnBatch rows) {
    Long base = source.baseRowId();
    ColumnVector indexes = rows.column(read.size() - 1);
    return orElse(rows.column(columns), row -> base == null ? null : base + indexes.getLong(row));
  }

  private static Vector orElse(ColumnVector stored, IntFunction<@Nullable Long> otherwise) {
    VectorBuilder filled = VectorBuilder.of(PrimitiveType.LONG, stored.size());
    for (int row = 0; row < stored.size(); row++) {
      if (stored.isNull(row)) {
        filled.add(otherwise.apply(row));
      } else {
        filled.addBits(stored.getLong(row));
      }
    }
    return filled.build();
  }
}
