package dev.tidelog.internal.operation;

import static java.util.Objects.requireNonNull;

import dev.tidelog.data.Rows;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.WriteResult;
import dev.tidelog.history.WriteResult.Outcome;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.AppTransaction;
import dev.tidelog.internal.commit.ApplicationVersions;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.commit.Committed;
import dev.tidelog.internal.commit.NotAcceptedException;
import dev.tidelog.internal.definition.Definitions;
import dev.tidelog.internal.definition.PropertyRules;
import dev.tidelog.internal.definition.TargetTable;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.log.CatalogCommitLog;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.reachability.ForeignFiles;
import dev.tidelog.internal.source.Repeatable;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.internal.write.StagedFiles;
import dev.tidelog.internal.write.WriteSettings;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs an operation from the check of the table to its commit, and takes its files back if it
 * fails.
 */
public final class OperationRunner {
  private final TableContext table;
  private final WriteSettings settings;
  private final StagedFiles staged;
  private volatile boolean isCommitted;

  public OperationRunner(TableContext table, WriteSettings settings) {
    this.table = table;
    this.settings = settings;
    this.staged = new StagedFiles(table.root(), settings);
  }

  /** Prepares an operation on the latest version, and commits it unless a later one conflicts. */
  public WriteResult run(Function<Job, PreparedChange> operation) {
    return table.committer().writing(() -> prepareAndCommit(operation));
  }

  /**
   * Appends rows. A handle that made a remote table's last commit need not look for a newer one, as
   * its own commit will find that. If the newer version is why the append fails, it starts again
   * there, and so ends as it would have after a look.
   */
  public WriteResult append(Rows rows) {
    return table
        .committer()
        .writing(
            () -> {
              if (!(rows instanceof Repeatable<?> repeatable)
                  || settings.preview()
                  || !settings.applications().isEmpty()) {
                return prepareAndCommit(job -> Insertion.append(job, rows));
              }
              Optional<LogState> guess = table.committer().likelyLatest();
              try {
                return prepareAndCommit(
                    guess.orElseGet(table.log()::latest), job -> Insertion.append(job, rows));
              } catch (TidelogException failure) {
                boolean isCertain =
                    failure.code() != ErrorCode.OUTCOME_UNKNOWN
                        && failure.code() != ErrorCode.STORAGE_FAILURE;
                if (guess.isEmpty()
                    || !isCertain
                    || isCommitted
                    || table.log().latest().isSameCommitAs(guess.get())) {
                  throw failure;
                }
                return prepareAndCommit(job -> Insertion.append(job, (Rows) repeatable.again()));
              }
            });
  }

  private WriteResult prepareAndCommit(Function<Job, PreparedChange> operation) {
    return prepareAndCommit(table.log().latest(), operation);
  }

  private WriteResult prepareAndCommit(LogState basis, Function<Job, PreparedChange> operation) {
    Function<Change, Committed> commit = table.committer().beginCommit(basis);
    PreparedChange prepared = prepare(basis, operation);
    return withoutCommit(basis, prepared)
        .orElseGet(() -> settle(prepared, committing(() -> commit.apply(toCommit(prepared)))));
  }

  /** Does the same, but does not wait for the commit. */
  public CompletableFuture<WriteResult> submit(Function<Job, PreparedChange> operation) {
    List<AppTransaction> batch = settings.preview() ? List.of() : settings.applications();
    return table.committer().writingAsync(batch, () -> prepareAndSubmit(operation));
  }

  private CompletableFuture<WriteResult> prepareAndSubmit(Function<Job, PreparedChange> operation) {
    LogState basis = table.log().latest();
    PreparedChange prepared = prepare(basis, operation);
    Optional<WriteResult> settled = withoutCommit(basis, prepared);
    if (settled.isPresent()) {
      return CompletableFuture.completedFuture(settled.get());
    }
    return committing(() -> table.committer().submit(basis, toCommit(prepared)))
        .whenComplete(
            (committed, failure) ->
                discardIfCertain(
                    failure instanceof CompletionException ? failure.getCause() : failure))
        .thenApply(committed -> settle(prepared, committed));
  }

  /** Runs an operation that writes no file, preparing it again after each lost race. */
  public WriteResult replan(Function<Job, PreparedChange> operation) {
    if (settings.preview()) {
      return run(operation);
    }
    return commitPlanned(operation);
  }

  /**
   * Prepares an operation on the latest version, and asks it again on each later one that it has to
   * follow. The first time does not hold up the handle's other writers. The later ones do, so that
   * they cannot starve it.
   */
  public WriteResult follow(Function<Job, PreparedChange> operation) {
    return table
        .committer()
        .writing(
            () -> {
              LogState basis = table.log().latest();
              return withoutCommit(basis, prepare(basis, operation))
                  .orElseGet(() -> commitPlanned(operation));
            });
  }

  private WriteResult commitPlanned(Function<Job, PreparedChange> operation) {
    AtomicReference<PreparedChange> last = new AtomicReference<>(PreparedChange.NOTHING);
    Committed committed =
        committing(
            () ->
                table
                    .committer()
                    .commit(
                        head -> {
                          PreparedChange prepared = prepare(head, operation);
                          last.set(prepared);
                          return withoutCommit(head, prepared).isPresent()
                              ? Optional.empty()
                              : Optional.of(toCommit(prepared));
                        }));
    if (committed.commit().isEmpty()) {
      staged.discard();
    }
    PreparedChange prepared = requireNonNull(last.get());
    return committed.commit().isPresent()
        ? settle(prepared, committed)
        : withoutCommit(committed.state(), prepared).orElseThrow();
  }

  /** Commits a definition as version 0. */
  public WriteResult create(TableDefinition definition) {
    return table
        .committer()
        .writing(
            () ->
                create(
                    definition,
                    destination ->
                        new PreparedChange(
                            Change.of("CREATE TABLE", destination.actionsAfter(null)), 0, 0)));
  }

  /** Commits a definition and its first rows as version 0. */
  public WriteResult create(TableDefinition definition, Rows rows) {
    return table
        .committer()
        .writing(
            () -> create(definition, destination -> Insertion.first(staged, destination, rows)));
  }

  /** Commits the Parquet files that lie in the table's folder as version 0. */
  public WriteResult convert(Schema partitions) {
    return table
        .committer()
        .writing(
            () -> {
              requireNoTable();
              PreparedChange prepared = FolderConversion.plan(table.root(), partitions);
              return settings.preview()
                  ? new WriteResult(
                      Outcome.PREVIEW,
                      -1,
                      Optional.empty(),
                      prepared.rowsAdded(),
                      0,
                      prepared.change().all(AddFile.class).size(),
                      List.of())
                  : settle(prepared, table.committer().create(toCommit(prepared)));
            });
  }

  private void requireNoTable() {
    if (table.log().exists()) {
      throw new TidelogException(
          ErrorCode.TABLE_EXISTS,
          "There is already a table at " + table.root() + ". Open it, or choose another location.");
    }
  }

  private TableDefinition withCatalogProperties(TableDefinition definition) {
    if (!(table.log().commits() instanceof CatalogCommitLog managed)) {
      return definition;
    }
    Map<String, String> properties = new HashMap<>(definition.properties());
    managed
        .table()
        .requiredProperties()
        .forEach(
            (key, value) -> {
              properties
                  .entrySet()
                  .removeIf(
                      own ->
                          PropertyRules.isSameKey(own.getKey(), key)
                              && own.getValue().strip().equalsIgnoreCase(value));
              if (properties.keySet().stream().anyMatch(own -> PropertyRules.isSameKey(own, key))) {
                throw Refusals.invalid(
                    "The catalog requires %s to be %s. Leave that property out.", key, value);
              }
              properties.put(key, value);
            });
    return new TableDefinition(
        definition.schema(), definition.partitioning(), definition.clustering(), properties);
  }

  private WriteResult create(
      TableDefinition definition, Function<TargetTable, PreparedChange> operation) {
    requireNoTable();
    Instant created = ForeignFiles.requireRoomForATable(table.root());
    TargetTable destination =
        Definitions.create(table.root(), withCatalogProperties(definition), created);
    settings.approval().accept(null, destination.metadata());
    PreparedChange prepared;
    try {
      prepared = operation.apply(destination);
    } catch (RuntimeException | Error failure) {
      staged.discardWithFolders();
      throw failure;
    }
    return settle(prepared, committing(() -> table.committer().create(toCommit(prepared))));
  }

  private PreparedChange prepare(LogState basis, Function<Job, PreparedChange> operation) {
    if (settings.preview()) {
      table.committer().requireCommittable(basis);
    } else {
      table.committer().requireWritable(basis);
    }
    try {
      return isWritten(basis)
          ? PreparedChange.NOTHING
          : operation.apply(new Job(basis, settings, staged));
    } catch (RuntimeException | Error failure) {
      staged.discard();
      throw failure;
    }
  }

  private Optional<WriteResult> withoutCommit(LogState basis, PreparedChange prepared) {
    if (isWritten(basis)) {
      return Optional.of(
          PreparedChange.NOTHING.result(Outcome.ALREADY_WRITTEN, basis, Optional.empty()));
    } else if (prepared.equals(PreparedChange.NOTHING) && settings.applications().isEmpty()) {
      return Optional.of(prepared.result(Outcome.NOTHING_TO_DO, basis, Optional.empty()));
    }
    return settings.preview()
        ? Optional.of(prepared.result(Outcome.PREVIEW, basis, Optional.empty()))
        : Optional.empty();
  }

  private boolean isWritten(LogState state) {
    return ApplicationVersions.areWritten(settings.applications(), state.transactions());
  }

  private Change toCommit(PreparedChange prepared) {
    Change change = prepared.toCommit(settings.applications());
    return change.withParameters(settings.noted(change.parameters()));
  }

  private <T> T committing(Supplier<T> commit) {
    try {
      return commit.get();
    } catch (TidelogException | NotAcceptedException failure) {
      discardIfCertain(failure);
      throw failure;
    }
  }

  /** A commit that may have happened may name the files, so only a known refusal removes them. */
  private void discardIfCertain(@Nullable Throwable failure) {
    if (failure instanceof NotAcceptedException
        || (failure instanceof TidelogException known
            && known.code() != ErrorCode.OUTCOME_UNKNOWN)) {
      staged.discard();
    }
  }

  private WriteResult settle(PreparedChange prepared, Committed committed) {
    if (committed.commit().isPresent()) {
      isCommitted = true;
      AutoCompaction.after(prepared.change(), committed.state(), table, settings);
      return prepared.result(Outcome.COMMITTED, committed.state(), committed.commit());
    }
    staged.discard();
    return PreparedChange.NOTHING.result(
        Outcome.ALREADY_WRITTEN, committed.state(), Optional.empty());
  }
}
