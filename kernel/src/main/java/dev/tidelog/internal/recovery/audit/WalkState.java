package dev.tidelog.internal.recovery.audit;

import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.FileAction;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.Checkpoint;
import dev.tidelog.internal.log.CheckpointReader;
import java.util.function.Consumer;

/**
 * The running state of a walk. Past a lost commit it goes on as a guess, until a checkpoint
 * restores it.
 */
final class WalkState {
  private final TableRoot root;
  private final LiveFiles files;
  private Definition definition = new Definition();
  private boolean known = true;
  private boolean transactionsExpire;

  WalkState(TableRoot root, Consumer<FileNeed> needs) {
    this.root = root;
    this.files = new LiveFiles(root.paths(), needs);
  }

  LiveFiles files() {
    return files;
  }

  Definition definition() {
    return definition;
  }

  boolean isKnown() {
    return known;
  }

  void lose() {
    known = false;
  }

  long print() {
    return new CheckpointContent(definition, files.totals()).print();
  }

  void apply(Action action, long version) {
    if (action instanceof FileAction file) {
      files.apply(file, version);
    } else {
      definition.apply(action);
      transactionsExpire |= action instanceof Metadata metadata && letsTransactionsExpire(metadata);
    }
  }

  boolean isDefinedAs(CheckpointContent checkpoint) {
    return definition.isHeldBy(checkpoint.definition(), transactionsExpire);
  }

  /** Takes the state from a checkpoint that has been read once already. */
  void restart(Checkpoint checkpoint, CheckpointContent content) {
    long version = checkpoint.version();
    files.clear(version - 1);
    try (CheckpointReader reader = new CheckpointReader(root, checkpoint)) {
      reader.forEachFileAction(
          action -> {
            if (action instanceof AddFile) {
              files.apply(action, version);
            }
          });
    }
    files.endVersion(version, content.definition());
    definition = content.definition();
    transactionsExpire |=
        definition.metadata().filter(WalkState::letsTransactionsExpire).isPresent();
    known = true;
  }

  private static boolean letsTransactionsExpire(Metadata metadata) {
    return metadata.configuration().containsKey(TableProperties.TRANSACTION_RETENTION);
  }
}
