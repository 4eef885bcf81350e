package dev.tidelog.internal.write;

import dev.tidelog.data.Row;
import dev.tidelog.filter.Filter;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.scan.DataFileReader;
import dev.tidelog.schema.Schema;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * One operation under way: the version that it reads, its options, and the files it has written.
 */
public record Job(LogState basis, WriteSettings settings, StagedFiles staged) {
  Destination destination() {
    return Destination.of(basis);
  }

  DataFileReader reader() {
    return new DataFileReader(basis.root(), basis.protocol(), basis.metadata());
  }

  /** Fails on an append-only table, also where the operation itself would lift that property. */
  void requireRemovable() {
    if (basis.metadata().isEnabled(TableProperties.APPEND_ONLY)) {
      throw Refusals.invalid(
          "%s has %s=true, so no row can be removed. Unset that property first.",
          basis.root(), TableProperties.APPEND_ONLY);
    }
  }

  /** Returns the rows of a file that its deletion vector leaves, reading it only if need be. */
  long liveRows(AddFile file) {
    DeletionVector vector = file.deletionVector();
    OptionalLong stored = file.numRecords();
    return stored.isPresent()
        ? stored.getAsLong() - (vector == null ? 0 : vector.cardinality())
        : count(file, Filter.all());
  }

  long count(AddFile file, Filter filter) {
    try (Stream<Row> rows =
        reader().read(file, Schema.of(DataFileReader.ROW_INDEX), filter).stream()) {
      return rows.count();
    }
  }
}
