package dev.tidelog.internal.operation;

import dev.tidelog.data.Row;
import dev.tidelog.filter.Filter;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.definition.TargetTable;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.scan.DataFileReader;
import dev.tidelog.internal.write.StagedFiles;
import dev.tidelog.internal.write.WriteSettings;
import dev.tidelog.schema.Schema;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * One operation under way: the version that it reads, its options, and the files it has written.
 */
public record Job(LogState basis, WriteSettings settings, StagedFiles staged) {
  TargetTable destination() {
    return TargetTable.of(basis);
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

  /** Returns the file with the row count from which the commit assigns its row ids. */
  AddFile counted(AddFile file) {
    if (file.numRecords().isPresent()) {
      return file;
    }
    DeletionVector vector = file.deletionVector();
    long rows = liveRows(file) + (vector == null ? 0 : vector.cardinality());
    return new AddFile(
        file.path(),
        file.partitionValues(),
        file.size(),
        file.modificationTime(),
        file.dataChange(),
        JsonObject.EMPTY.with("numRecords", rows).toJson(),
        file.tags(),
        vector,
        file.baseRowId(),
        file.defaultRowCommitVersion(),
        file.clusteringProvider());
  }
}
