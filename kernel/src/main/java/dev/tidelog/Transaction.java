package dev.tidelog;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.filter.Filter;
import dev.tidelog.history.Commit;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.AppTransaction;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.action.DomainMetadata;
import dev.tidelog.internal.action.FileAction;
import dev.tidelog.internal.action.PartitionValues;
import dev.tidelog.internal.action.RemoveFile;
import dev.tidelog.internal.action.TableFeature;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.commit.ApplicationVersions;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.commit.Committer;
import dev.tidelog.internal.commit.ReadSet;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.io.Sha256;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.skipping.FilePruner;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.internal.write.WriteSettings;
import dev.tidelog.schema.Field;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One commit of file actions, for an engine that writes its own Parquet. The engine answers for the
 * rows: their schema, constraints and generated columns. A transaction belongs to one thread and
 * commits once; one that is dropped changes nothing.
 */
public final class Transaction {
  private final TableContext context;
  private final LogState state;
  private final List<Action> actions = new ArrayList<>();
  private final ScannedFiles scanned;
  private ReadSet reads = ReadSet.NOTHING;
  private String operation = "WRITE";
  private Map<String, String> parameters = Map.of();
  private boolean dataChange = true;
  private boolean used;

  Transaction(TableContext context, LogState state) {
    this.context = context;
    this.state = state.requireReadable();
    this.scanned = new ScannedFiles(state);
  }

  /** Returns the version that this transaction reads. */
  public Snapshot snapshot() {
    return new Snapshot(context, state);
  }

  /**
   * Returns the files that may hold rows matching a filter, and records the read. The commit then
   * conflicts with any that removes one of them or adds rows that may match.
   */
  public List<DataFile> read(Filter filter) {
    FilePruner pruner = FilePruner.of(filter, state.metadata(), state.columnMapping());
    List<DataFile> files;
    try (Stream<AddFile> live = state.files()) {
      files = live.filter(pruner::mayMatch).map(file -> new DataFile(file, state)).toList();
    }
    Set<String> paths = files.stream().map(DataFile::path).collect(Collectors.toSet());
    reads = reads.and(new ReadSet(pruner::mayMatch, paths::contains));
    return files;
  }

  /** Makes a file durable, and describes it with the size and checksum that it reads there. */
  public DataFile inspect(String path, Map<String, String> partitionValues) {
    TableRoot root = context.root();
    String plain = root.paths().plain(LogPaths.encode(path));
    return root.reading(
            plain,
            (store, file) -> {
              long size = store.stat(file).orElseThrow(() -> new NoSuchFileException(file)).size();
              store.sync(file);
              return DataFile.of(plain, size, partitionValues, Sha256.of(store.open(file)));
            })
        .orElseThrow(
            () ->
                invalid(
                    "There is no file " + root.describe(plain) + ". Write it before adding it."));
  }

  /** Adds a file, which needs a value for each partition column and is not from another table. */
  public Transaction add(DataFile file) {
    if (file.isFromTable() && !file.isFrom(context.root())) {
      throw invalid(
          "The file "
              + file
              + " belongs to another table. Copy it here, and describe it with inspect().");
    }
    if (file.isFromTable()) {
      scanned.addAgain(file);
    }
    AddFile action = file.action();
    actions.add(
        file.isFromTable()
            ? action
            : action.placed(physicalPartition(file), context.environment().clock().millis()));
    return this;
  }

  /**
   * Removes a file that a scan or {@link #read} of this table returned. The commit conflicts if the
   * file has been removed since, or has lost rows to a deletion vector.
   */
  public Transaction remove(DataFile file) {
    if (!file.isFrom(context.root())) {
      throw invalid(
          "The file "
              + file
              + " did not come from this table. Remove a file that read() returned.");
    }
    scanned.remove(file);
    actions.add(file.action().remove(true));
    return this;
  }

  /**
   * Declares that the added files hold exactly the rows of the removed ones, as in a compaction.
   */
  public Transaction rearrangesOnly() {
    dataChange = false;
    return this;
  }

  /**
   * Commits only if the application has not yet written this version or a later one. Several
   * applications follow the rule of {@link Write#application}.
   */
  public Transaction application(String id, long version) {
    actions.add(AppTransaction.of(id, version));
    return this;
  }

  /** Sets a metadata domain. Names that start with {@code delta.} belong to the protocol. */
  public Transaction setDomain(String name, String configuration) {
    actions.add(new DomainMetadata(userDomain(name), configuration, false));
    return this;
  }

  /** Removes a metadata domain, if it is there. */
  public Transaction removeDomain(String name) {
    DomainMetadata existing = state.domains().get(userDomain(name));
    if (existing != null) {
      actions.add(new DomainMetadata(name, existing.configuration(), true));
    }
    return this;
  }

  /** Names the operation in the history. The default is {@code WRITE}. */
  public Transaction operation(String name) {
    operation = name;
    return this;
  }

  /** Gives the commit a note for the history, as {@link Write#userMetadata} does. */
  public Transaction userMetadata(String note) {
    parameters = Map.of(CommitInfo.USER_METADATA, WriteSettings.requireShortNote(note));
    return this;
  }

  /**
   * Commits, and returns the commit, or empty if the application had already written this version.
   *
   * @throws dev.tidelog.error.ConflictException if another commit contradicts what this one read or
   *     removes
   */
  public Optional<Commit> commit() {
    if (used) {
      throw new IllegalStateException("A transaction commits once. Begin another.");
    }
    used = true;
    boolean adds = false;
    boolean removes = false;
    List<Action> all = new ArrayList<>(actions.size());
    for (Action action : actions) {
      adds |= action instanceof AddFile;
      removes |= action instanceof RemoveFile;
      all.add(
          action instanceof FileAction file && file.dataChange() != dataChange
              ? file.withDataChange(dataChange)
              : action);
    }
    if (adds && removes && dataChange && TableProperties.hasChangeFeed(state.metadata())) {
      throw new TidelogException(
          ErrorCode.UNSUPPORTED_FEATURE,
          "A transaction cannot both add and remove rows in "
              + context.root()
              + ", since its changeDataFeed would need change files. Use Table.delete or Table.overwrite, or two transactions.");
    }
    Change change = Change.of(operation, all).withParameters(parameters).withReads(reads);
    if (adds && removes && state.protocol().supports(TableFeature.ROW_TRACKING)) {
      change = change.withoutRowIds();
    }
    return commit(change);
  }

  private Optional<Commit> commit(Change change) {
    Committer committer = context.committer();
    return committer.writing(
        () -> {
          // A repeat finds the files gone that its first run removed.
          if (!ApplicationVersions.areWritten(
              change.all(AppTransaction.class), state.transactions())) {
            scanned.requireCurrent();
          }
          return committer.commit(state, change).commit();
        });
  }

  private Map<String, @Nullable String> physicalPartition(DataFile file) {
    List<String> columns = state.metadata().partitionColumns();
    Map<String, @Nullable String> given = file.action().partitionValues();
    if (given.size() != columns.size() || !given.keySet().containsAll(columns)) {
      throw invalid(
          "The file "
              + file
              + " has partition values for "
              + given.keySet()
              + ". Give one for each of "
              + columns
              + ".");
    }
    Map<String, @Nullable String> physical = new LinkedHashMap<>();
    for (String column : columns) {
      Field field = state.metadata().schema().field(column);
      String text = PartitionValues.text(given, column);
      try {
        PartitionValues.parse(field, text);
      } catch (TidelogException e) {
        throw invalid(
            "The file "
                + file
                + " has the partition value '"
                + text
                + "' for "
                + column
                + ". Give a "
                + field.type()
                + ".");
      }
      physical.put(state.columnMapping().physicalName(field), text);
    }
    return physical;
  }

  private static String userDomain(String name) {
    if (name.toLowerCase(Locale.ROOT).startsWith("delta.")) {
      throw invalid(
          "The metadata domain '"
              + name
              + "' belongs to the Delta protocol. Choose a name without 'delta.'.");
    }
    return name;
  }

  private static TidelogException invalid(String message) {
    return new TidelogException(ErrorCode.INVALID_INPUT, message);
  }
}
