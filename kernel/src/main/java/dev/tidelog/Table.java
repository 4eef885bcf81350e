package dev.tidelog;

import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.filter.Filter;
import dev.tidelog.history.Commit;
import dev.tidelog.history.CommitTime;
import dev.tidelog.history.TimeBound;
import dev.tidelog.history.WriteResult;
import dev.tidelog.internal.cleanup.AutomaticCleanup;
import dev.tidelog.internal.definition.DefinitionCheck;
import dev.tidelog.internal.io.Interrupts;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import dev.tidelog.storage.Stores;
import dev.tidelog.work.Operation;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A Delta table. A handle is long-lived and thread-safe: open one for each table, share it, and
 * close it when the service stops. Every failure is a {@link TidelogException}.
 */
public final class Table implements AutoCloseable {
  private final TableContext context;

  Table(TableContext context) {
    this.context = context;
  }

  /** Creates an empty table at a path or URI, or fails with {@code TABLE_EXISTS}. */
  public static Table create(String location, Schema schema) {
    return create(location, TableDefinition.of(schema));
  }

  /** Creates an empty table with partitions or properties, or fails with {@code TABLE_EXISTS}. */
  public static Table create(String location, TableDefinition definition) {
    return create(location, definition, TableOptions.defaults());
  }

  /** Creates an empty table, or fails with {@code TABLE_EXISTS}. */
  public static Table create(String location, TableDefinition definition, TableOptions options) {
    TableContext context = options.newContext(location);
    try {
      new Write(context).writer().create(definition);
      return new Table(context);
    } catch (RuntimeException e) {
      context.close();
      throw e;
    }
  }

  /** Opens the table at a path or URI, or fails with {@code NOT_A_TABLE}. */
  public static Table open(String location) {
    return open(location, TableOptions.defaults());
  }

  /** Opens the table at a path or URI, or fails with {@code NOT_A_TABLE}. */
  public static Table open(String location, TableOptions options) {
    TableContext context = options.context(location);
    try {
      if (!Interrupts.explaining(context.log()::exists)) {
        throw LogErrors.notATable(context.root());
      }
      return new Table(context);
    } catch (RuntimeException e) {
      context.close();
      throw e;
    }
  }

  /**
   * Opens the table, first creating it if there is none. An existing one keeps its own definition.
   * It fails with {@code INVALID_INPUT} if that has other partitions, a column of another kind, or
   * a required column that this definition lacks. Lesser differences are logged as a warning.
   */
  public static Table openOrCreate(
      String location, TableDefinition definition, TableOptions options) {
    try {
      return openAs(location, definition, options);
    } catch (TidelogException e) {
      if (e.code() != ErrorCode.NOT_A_TABLE) {
        throw e;
      }
    }
    try {
      return create(location, definition, options);
    } catch (TidelogException e) {
      if (e.code() != ErrorCode.TABLE_EXISTS) {
        throw e;
      }
      return openAs(location, definition, options);
    }
  }

  private static Table openAs(String location, TableDefinition definition, TableOptions options) {
    Table table = open(location, options);
    try {
      DefinitionCheck.requireNoContradiction(table.latest().state(), definition);
      return table;
    } catch (RuntimeException e) {
      table.close();
      throw e;
    }
  }

  /**
   * Describes making a folder of Parquet files a table where it lies. Only the files' footers are
   * read, and only a log is written. It fails with {@code TABLE_EXISTS} if the folder is a table. A
   * preview's version is -1.
   *
   * @param partitions the columns that folders such as {@code day=2024-01-31} stand for, outermost
   *     first; {@code Schema.of()} if there are none
   */
  public static Operation<WriteResult> converting(
      String location, Schema partitions, TableOptions options) {
    return new Operation<>() {
      @Override
      public WriteResult preview() {
        try (TableContext context = options.context(location)) {
          return new Write(context).dryRun().writer().convert(partitions);
        }
      }

      @Override
      public WriteResult commit() {
        try (TableContext context = options.context(location)) {
          return new Write(context).writer().convert(partitions);
        }
      }
    };
  }

  /** Returns the table's root folder. */
  public URI location() {
    return context.root().store().root();
  }

  /** Returns where the table is copied from, if it is a replica and so takes no commits. */
  public Optional<String> replicaOf() {
    return Interrupts.explaining(() -> context.log().lastSeen().replicaOf().map(Stores::redact));
  }

  /** Returns the latest version. */
  public Snapshot latest() {
    return Interrupts.explaining(() -> new Snapshot(context, context.log().latest()));
  }

  /** Returns a version that was the latest at most {@code staleness} ago, often with no request. */
  public Snapshot latestWithin(Duration staleness) {
    return Interrupts.explaining(
        () -> new Snapshot(context, context.log().latestWithin(staleness)));
  }

  /** Returns a version, or fails with {@code VERSION_UNAVAILABLE}. */
  public Snapshot atVersion(long version) {
    return Interrupts.explaining(() -> new Snapshot(context, context.log().at(version)));
  }

  /** Returns the version that held at a time. A time after the latest commit is an error. */
  public Snapshot asOf(Instant time) {
    return asOf(time, TimeBound.AT_OR_BEFORE);
  }

  /** Returns the version that a time stands for. */
  public Snapshot asOf(Instant time, TimeBound bound) {
    return atVersion(resolve(time, bound).version());
  }

  /** Finds the version that a time stands for, without loading it. */
  public CommitTime resolve(Instant time, TimeBound bound) {
    return Interrupts.explaining(() -> context.timeline().resolve(time, bound));
  }

  /** Returns when a version was committed. */
  public CommitTime timeOf(long version) {
    return Interrupts.explaining(() -> context.timeline().timeOf(version));
  }

  /** Streams the commits, newest first, reading only as far as it is consumed. Close the stream. */
  public Stream<Commit> history() {
    return context.timeline().history();
  }

  /** Returns the oldest version that the log can rebuild. Its data files may have been vacuumed. */
  public long earliestVersion() {
    return Interrupts.explaining(() -> context.log().earliestVersion());
  }

  /** Appends rows in one commit, matching their columns by name. A {@link Rows} is closed. */
  public Commit append(Iterable<Row> rows) {
    if (rows instanceof Rows own) {
      return write().append(own).commit().orElseThrow();
    }
    return append(Rows.of(Schema.of(), rows));
  }

  /** Appends Java records in one commit; see {@link Records}. */
  public Commit append(List<? extends Record> records) {
    return append(Records.rows(records));
  }

  /** Replaces all rows in one commit, and closes {@code rows}. */
  public WriteResult overwrite(Rows rows) {
    return write().overwrite(rows);
  }

  /** Deletes the rows that match a filter. */
  public WriteResult delete(Filter where) {
    return write().delete(where);
  }

  /** Returns all operations that change the table, with their options. */
  public Write write() {
    return new Write(context);
  }

  /**
   * Begins the options of a sink. The table keeps its offsets under the name, so keep that across
   * restarts.
   */
  public Sink.Builder sink(String name) {
    return new Sink.Builder(context, name);
  }

  /** Begins a file-level transaction on the latest version. */
  public Transaction transaction() {
    return new Transaction(context, latest().state());
  }

  /**
   * Appends Parquet files that an engine wrote and made durable. On a warm handle this is one write
   * and two small reads. It conflicts only if the table's definition changed since this handle last
   * looked.
   */
  public Commit appendFiles(List<DataFile> files) {
    Transaction transaction =
        new Transaction(context, Interrupts.explaining(context.log()::lastSeen));
    files.forEach(transaction::add);
    return transaction.commit().orElseThrow();
  }

  /**
   * Writes a checkpoint of the latest version unless it has one, and returns that version. Expired
   * log files are then deleted, unless {@code delta.enableExpiredLogCleanup} is false.
   */
  public long checkpoint() {
    return Interrupts.explaining(
        () -> {
          LogState state = context.log().latest();
          context.committer().checkpoint(state);
          AutomaticCleanup.afterRequestedCheckpoint(context, state);
          return state.version();
        });
  }

  TableContext context() {
    return context;
  }

  /**
   * Waits for appends that were accepted and for checkpoints under way. It starts no commit. Called
   * from a listener, it refuses new writes and returns at once.
   */
  @Override
  public void close() {
    context.close();
  }

  @Override
  public String toString() {
    return context.root().toString();
  }
}
