package dev.tidelog.internal.rows;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.internal.column.Batching;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.internal.io.Iterators;
import dev.tidelog.schema.Schema;
import java.util.Iterator;

/**
 * Gives a caller's values the types of a schema, as an append does, but applies none of a table's
 * rules.
 */
public final class RowFit {
  private RowFit() {}

  /** Returns rows as batches of a schema that has each of their columns. */
  public static Iterator<ColumnBatch> batches(Rows rows, Schema schema) {
    StructFit fit = new StructFit(schema, "");
    if (ColumnBatches.behind(rows).isPresent()) {
      return Iterators.map(
          Batching.of(rows),
          batch ->
              ColumnBatch.of(
                  schema,
                  batch.size(),
                  fit.vectors(batch.schema(), batch.size(), i -> Vector.of(batch, i))));
    }
    return Batching.of(
        schema, Iterators.map(rows.iterator(), row -> Row.of(schema, fit.values(row))));
  }
}
