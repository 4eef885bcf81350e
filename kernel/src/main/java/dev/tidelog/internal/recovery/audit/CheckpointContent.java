package dev.tidelog.internal.recovery.audit;

import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.Checkpoint;
import dev.tidelog.internal.log.CheckpointReader;
import dev.tidelog.internal.reachability.NeededFile;
import dev.tidelog.internal.recovery.Fingerprints;

/** What a checkpoint says of its version. */
record CheckpointContent(Definition definition, FileTotals files) {
  /** Decodes a whole checkpoint, or fails with {@code CORRUPT_LOG}. */
  static CheckpointContent read(TableRoot root, Checkpoint checkpoint) {
    try (CheckpointReader reader = new CheckpointReader(root, checkpoint)) {
      Definition definition = Definition.of(reader.tableActions());
      FileTotals[] files = {FileTotals.NONE};
      reader.forEachFileAction(
          action -> {
            NeededFile.vector(action, root.paths());
            if (action instanceof AddFile add) {
              files[0] = files[0].plus(add.size(), FileTotals.printOf(add));
            }
          });
      return new CheckpointContent(definition, files[0]);
    }
  }

  long print() {
    return Fingerprints.mix(definition.print(), files.print());
  }
}
