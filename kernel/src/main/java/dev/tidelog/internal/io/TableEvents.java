package dev.tidelog.internal.io;

import dev.tidelog.history.Commit;
import dev.tidelog.history.ScanReport;
import dev.tidelog.history.TableListener;
import java.time.Duration;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells a handle's listener, and the log at DEBUG, what the handle does. */
public final class TableEvents {
  private final TableListener listener;
  private final boolean hearsScans;

  private TableEvents(TableListener listener) {
    this.listener = listener;
    try {
      this.hearsScans =
          listener.getClass().getMethod("scanned", ScanReport.class).getDeclaringClass()
              != TableListener.class;
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException("Every listener has this method", e);
    }
  }

  /** Gives a root its listener, before anything else uses it. */
  public static TableEvents start(TableRoot root, TableListener listener) {
    return root.part(TableEvents.class, own -> new TableEvents(listener));
  }

  /** Returns the events of a root's handle. Those of a root without a handle go nowhere. */
  public static TableEvents of(TableRoot root) {
    return root.part(TableEvents.class, own -> new TableEvents(new TableListener() {}));
  }

  /** Tells whether a scan's counts are worth their cost. */
  public boolean hearsScans() {
    return hearsScans;
  }

  /** Tells the listener something. Its failure is not the operation's. */
  public void tell(Consumer<TableListener> event) {
    try {
      event.accept(listener);
    } catch (RuntimeException e) {
      Warnings.warn("A table listener failed: " + e);
    }
  }

  /** Reports a commit that is durable. */
  public void committed(
      TableRoot root, Commit commit, int attempts, int callers, Duration latency) {
    tell(heard -> heard.committed(commit, attempts, callers));
    tell(heard -> heard.commitLatency(commit, latency));
    if (Log.COMMITS.isDebugEnabled()) {
      Log.COMMITS.debug(
          "Committed version {} of {} at {}: {} {}, attempts={}, callers={}, millis={}",
          commit.version(),
          root,
          commit.timestamp(),
          commit.operation(),
          commit.metrics(),
          attempts,
          callers,
          latency.toMillis());
    }
  }

  /** A class of its own, so that a program that only reads never starts SLF4J. */
  private static final class Log {
    static final Logger COMMITS = LoggerFactory.getLogger("dev.tidelog");
  }
}
