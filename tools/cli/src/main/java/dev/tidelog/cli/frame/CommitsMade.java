package dev.tidelog.cli.frame;

import dev.tidelog.history.Commit;
import dev.tidelog.history.TableListener;
import dev.tidelog.storage.Stores;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The commits that a command has made. If it then fails or cannot print its result, its message
 * names them, so that the user does not run it again and write the rows twice.
 */
final class CommitsMade {
  private final List<String> made = new CopyOnWriteArrayList<>();

  /** Returns a listener that records the commits to one table, which a message calls by a name. */
  TableListener listenerFor(String table) {
    return new TableListener() {
      @Override
      public void committed(Commit commit, int attempts, int callers) {
        made.add("version " + commit.version() + " of " + Stores.redact(table));
      }
    };
  }

  /** Returns a sentence that names them, or empty if there are none. */
  Optional<String> summary() {
    return made.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "The command committed " + String.join(", ", made) + "; do not repeat that write.");
  }
}
