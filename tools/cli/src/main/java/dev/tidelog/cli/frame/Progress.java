package dev.tidelog.cli.frame;

import dev.tidelog.cli.text.Printable;
import java.time.Duration;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/**
 * A progress bar on standard error. It shows only on a terminal, and only once the work has taken
 * long enough for someone to wonder. Any thread may report to it.
 */
public final class Progress implements AutoCloseable {
  private static final Duration QUIET_START = Duration.ofMillis(700);
  private static final int WIDTH = 79;
  private static final int REDRAW_MILLIS = 200;

  /** What is being counted. */
  public enum Unit {
    ITEMS,
    BYTES
  }

  private final Terminal terminal;
  private final String task;
  private final Unit unit;
  private final long start = System.nanoTime();
  private long done;
  private final long total;
  private @Nullable ProgressBar bar;

  Progress(Terminal terminal, String task, Unit unit, long total) {
    this.terminal = terminal;
    this.task = task;
    this.unit = unit;
    this.total = total;
  }

  /** Adds to the work that is done. */
  public synchronized void advance(long amount) {
    advanceTo(done + amount);
  }

  /** Sets how much of the work is done. */
  public synchronized void advanceTo(long newDone) {
    done = newDone;
    if (bar == null
        && terminal.screens().contains(Terminal.Screen.ERR)
        && System.nanoTime() - start > QUIET_START.toNanos()) {
      bar = show();
    }
    if (bar != null) {
      bar.stepTo(done);
    }
  }

  private ProgressBar show() {
    ProgressBarBuilder builder =
        new ProgressBarBuilder()
            .setTaskName(Printable.line(task))
            .setInitialMax(total)
            .setStyle(ProgressBarStyle.ASCII)
            .setUpdateIntervalMillis(REDRAW_MILLIS)
            .setConsumer(new ConsoleProgressBarConsumer(terminal.err(), WIDTH))
            .clearDisplayOnFinish();
    return (unit == Unit.BYTES ? builder.setUnit(" MB", 1_000_000) : builder).build();
  }

  @Override
  public synchronized void close() {
    if (bar != null) {
      bar.close();
    }
  }
}
