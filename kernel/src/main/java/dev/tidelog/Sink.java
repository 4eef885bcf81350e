package dev.tidelog;

import dev.tidelog.data.Row;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.sink.RunningSink;
import dev.tidelog.internal.sink.SinkSettings;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.schema.Schema;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Takes single rows from many threads, and commits them in batches together with their source's
 * offsets, so that each is written exactly once.
 *
 * <pre>{@code
 * try (Sink sink = table.sink("orders").open()) {
 *   for (Message message : queue.readFrom(sink.resumeAt("p0").orElse(0))) {
 *     sink.add("p0", message.offset(), Records.row(message.order()));
 *   }
 * }
 * }</pre>
 *
 * <p>A partition is any part of the source whose offsets rise, and has nothing to do with the
 * table's partitions. Add its rows in order. An offset that the sink or the table already has is
 * dropped.
 *
 * <p>A batch that cannot be committed stops the sink. The stages of its rows and of all later ones
 * then fail, and so does each later call. Open the sink again, and resume. Stages complete on the
 * sink's thread, so what they run must not wait for the sink.
 */
public final class Sink implements AutoCloseable {
  private final RunningSink running;

  private Sink(RunningSink running) {
    this.running = running;
  }

  /** Takes the rows that the table refuses, as for a dead-letter queue. */
  @FunctionalInterface
  public interface BadRowHandler {
    /**
     * Is called before the offset is committed, so again if the row is sent again after a crash. It
     * runs on any thread, and must not call the sink. What it throws fails the call or the batch.
     */
    void accept(String partition, long offset, Row row, TidelogException refusal);
  }

  /** Returns the table's columns as they were when the sink was opened. Rows can have no others. */
  public Schema schema() {
    return running.schema();
  }

  /**
   * Commits a partition's waiting rows, and returns the offset after the last one that the table
   * has, if it has any. Call it whenever this process takes a partition over.
   */
  public OptionalLong resumeAt(String partition) {
    return running.resumeAt(partition);
  }

  /**
   * Takes a row, and returns a stage that completes when it is committed. It blocks while a full
   * batch waits behind the one being written. Names are matched as for {@link Records}.
   */
  public CompletionStage<Void> add(String partition, long offset, Row row) {
    return running.add(partition, offset, List.of(row), false);
  }

  /** Takes all rows of one offset, for one commit. With none, it only moves the offset on. */
  public CompletionStage<Void> add(String partition, long offset, List<Row> rows) {
    return running.add(partition, offset, rows, false);
  }

  /**
   * Takes the deletion of a key, in a sink that upserts. The row needs only the key's columns and
   * that of {@link Builder#latestBy}.
   */
  public CompletionStage<Void> delete(String partition, long offset, Row key) {
    return running.add(partition, offset, List.of(key), true);
  }

  /** Commits the rows taken so far, and waits for that. */
  public void flush() {
    running.flush();
  }

  /** Returns about how much memory the rows take that wait for the next batch. */
  public long bufferedBytes() {
    return running.bufferedBytes();
  }

  /**
   * Commits what is left, and throws if any row was not committed. Close a sink before its table.
   */
  @Override
  public void close() {
    running.close();
  }

  /**
   * The options of a sink. It belongs to one thread, and can open the sink again after a failure.
   */
  public static final class Builder {
    private static final Duration MAX_AGE = Duration.ofDays(1);
    private final TableContext table;
    private final String name;
    private long flushBytes = Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 12);
    private Duration flushAge = Duration.ofSeconds(1);
    private List<String> keys = List.of();
    private @Nullable String latestBy;
    private @Nullable BadRowHandler badRows;
    private boolean compacts = true;

    Builder(TableContext table, String name) {
      if (name.isBlank() || name.contains("/")) {
        throw Refusals.invalid(
            "A sink cannot be named %s. Give a name that is not blank, and has no '/'.",
            Refusals.quote(name));
      }
      this.table = table;
      this.name = name;
    }

    /**
     * Commits once the waiting rows take this much memory. The sink holds up to twice that. The
     * default is 64 MiB, or a twelfth of the heap if that is less.
     */
    public Builder flushAtBytes(long bytes) {
      if (bytes < 1) {
        throw Refusals.invalid("A sink cannot flush at %s bytes. Give a positive number.", bytes);
      }
      flushBytes = bytes;
      return this;
    }

    /** Commits once a row has waited this long. The default is a second. */
    public Builder flushAfter(Duration age) {
      if (age.isNegative() || age.compareTo(MAX_AGE) > 0) {
        throw Refusals.invalid("A sink cannot flush after %s. Give a time from 0 to a day.", age);
      }
      flushAge = age;
      return this;
    }

    /**
     * Makes each row replace the whole stored row with its key. Of a partition's rows for one key
     * the last one wins, so send a key to one partition, or use {@link #latestBy}.
     */
    public Builder upsertBy(String... key) {
      if (key.length == 0) {
        throw Refusals.invalid("An upsert needs a key. Name at least one column.");
      }
      keys = List.of(key);
      return this;
    }

    /** Lets the row with the highest value in a column win, as {@link Upsert#latestBy} does. */
    public Builder latestBy(String column) {
      latestBy = column;
      return this;
    }

    /**
     * Hands bad rows over and goes on. Without this, {@link Sink#add} throws for a value that does
     * not fit, and a row that breaks a constraint stops the sink.
     */
    public Builder onBadRow(BadRowHandler handler) {
      badRows = handler;
      return this;
    }

    /** Leaves small files to others, such as a scheduled {@link Write#compact}. */
    public Builder withoutCompaction() {
      compacts = false;
      return this;
    }

    /** Opens the sink. It fails at once if the table takes no writes. */
    public Sink open() {
      if (latestBy != null && keys.isEmpty()) {
        throw Refusals.invalid("latestBy orders the rows of a key. Name the key with upsertBy.");
      }
      return new Sink(
          new RunningSink(
              table,
              new SinkSettings(
                  name,
                  flushBytes,
                  flushAge,
                  keys,
                  latestBy,
                  badRows == null ? null : badRows::accept,
                  compacts)));
    }
  }
}
