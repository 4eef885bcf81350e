package dev.tidelog.internal.table;

import static java.util.Objects.requireNonNull;

import dev.tidelog.catalog.CatalogTable;
import dev.tidelog.history.TableListener;
import dev.tidelog.internal.commit.CommitSettings;
import dev.tidelog.internal.commit.Committer;
import dev.tidelog.internal.io.Environment;
import dev.tidelog.internal.io.TableEvents;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.log.TableLog;
import dev.tidelog.internal.time.Timeline;
import java.net.URI;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The long-lived parts of one table handle, which every operation on it shares. */
public record TableContext(TableRoot root, TableLog log, Timeline timeline, Committer committer)
    implements AutoCloseable {
  /**
   * Assembles a handle without touching the table.
   *
   * @param managed the table in its catalog, if a catalog ratifies its commits
   * @param cleanup runs in the background after each automatic checkpoint
   */
  public static TableContext of(
      URI location,
      @Nullable CatalogTable managed,
      Environment environment,
      CommitSettings.Grouping grouping,
      int maxAttempts,
      TableListener listener,
      BiConsumer<TableContext, LogState> cleanup) {
    TableRoot root = new TableRoot(location, environment);
    if (managed != null) {
      CommitLog.manage(root, managed);
    }
    TableLog log = new TableLog(root);
    Timeline timeline = new Timeline(log);
    AtomicReference<TableContext> self = new AtomicReference<>();
    CommitSettings settings =
        new CommitSettings(
            grouping,
            maxAttempts,
            TableEvents.start(root, listener),
            state -> cleanup.accept(requireNonNull(self.get()), state));
    TableContext context =
        new TableContext(root, log, timeline, new Committer(log, timeline, settings));
    self.set(context);
    return context;
  }

  public Environment environment() {
    return root.environment();
  }

  @Override
  public void close() {
    committer.close();
  }
}
