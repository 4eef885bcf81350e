package dev.tidelog.internal.commit;

import dev.tidelog.history.TableListener;
import dev.tidelog.internal.io.TableEvents;
import dev.tidelog.internal.log.LogState;
import java.util.function.Consumer;

/**
 * How a handle commits.
 *
 * @param maxAttempts how often one commit may lose a version to other writers
 * @param cleanup runs in the background after a checkpoint, with the checkpointed state
 */
public record CommitSettings(
    Grouping grouping, int maxAttempts, TableEvents events, Consumer<LogState> cleanup) {
  /** Whether blind appends that wait together share a version. */
  public enum Grouping {
    OWN_VERSIONS,
    SHARED_VERSIONS
  }

  /** Tells the listener something. Its failure is not the commit's. */
  void tell(Consumer<TableListener> event) {
    events.tell(event);
  }
}
