package dev.tidelog.internal.operation;

import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.definition.TargetTable;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.scan.DataFileReader;
import dev.tidelog.internal.write.StagedFiles;
import dev.tidelog.internal.write.WriteSettings;

/**
 * One operation under way: the version that it reads, its options, and the files it has written.
 */
public record Job(LogState basis, WriteSettings settings, StagedFiles staged) {
  TargetTable destination() {
    return TargetTable.of(basis);
  }

  DataFileReader reader() {
    return DataFileReader.of(basis);
  }

  /** Returns the file with the row count from which the commit assigns its row ids. */
  AddFile counted(AddFile file) {
    if (file.numRecords().isPresent()) {
      return file;
    }
    DeletionVector vector = file.deletionVector();
    long rows = reader().liveRows(file) + (vector == null ? 0 : vector.cardinality());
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
