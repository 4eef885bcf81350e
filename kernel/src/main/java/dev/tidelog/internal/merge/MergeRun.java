package dev.tidelog.internal.merge;

import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.column.UnknownColumns;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.commit.ReadSet;
import dev.tidelog.internal.commit.RemovedFiles;
import dev.tidelog.internal.definition.RowTracking;
import dev.tidelog.internal.expression.Expression;
import dev.tidelog.internal.expression.RowFilter;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.operation.Job;
import dev.tidelog.internal.operation.Plan;
import dev.tidelog.internal.operation.PreparedChange;
import dev.tidelog.internal.operation.Removal;
import dev.tidelog.internal.scan.DataFileReader;
import dev.tidelog.internal.scan.OpenFile;
import dev.tidelog.internal.skipping.FilePruner;
import dev.tidelog.internal.write.DeletionVectorWriter;
import dev.tidelog.internal.write.ParallelTasks;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A merge from one version on: what it has written, and what that depends on. */
final class MergeRun {
  private static final int FILES_LISTED_AT_ONCE = 1024;

  private static final int SMALL_FILES_AT_ONCE = 32;

  /** The files that a run is applied to, narrowed to those that a pruner leaves. */
  private interface Files extends Function<FilePruner, Stream<AddFile>> {}

  private record Visit(TargetFile file, TargetFile.Fate fate) {}

  private final Job job;
  private final MergeRules rules;
  private final MergeSource source;
  private final MergeOutput output;
  private final DataFileReader reader;
  private final DeletionVectorWriter vectors;
  private final Winners winners;
  private final List<Action> actions = new ArrayList<>();
  private final RemovedFiles removed = new RemovedFiles();

  /** Which of the removed files went unread, and so have no change rows yet. */
  private final BitSet unread = new BitSet();

  /** For each piece of the source, which files it can match and which of its rows have matched. */
  private final List<FilePruner> pruners = new ArrayList<>();

  private final List<BitSet> matched = new ArrayList<>();
  private @Nullable SourcePiece onlyPiece;

  /** Applies the rules to the job's version. */
  MergeRun(Job job, MergeRules rules, MergeSource source) {
    Schema schema = rules.destination().schema();
    Stream<Expression> read =
        Stream.concat(
            Stream.ofNullable(rules.join()).map(MergeRules.Join::on),
            Stream.concat(rules.matched().stream(), rules.notMatchedBySource().stream())
                .map(MergeRules.Clause::condition));
    UnknownColumns.requireNone(
        new Schema(rules.columnsOf(read).stream().map(schema::field).toList()));
    this.job = job;
    this.rules = rules;
    this.source = source;
    this.output = new MergeOutput(job, rules);
    this.reader =
        new DataFileReader(
            job.basis().root(), rules.destination().protocol(), rules.destination().metadata());
    this.vectors = new DeletionVectorWriter(job.staged());
    this.winners = new Winners(job.basis(), rules.join() == null);
    if (rules.join() == null) {
      Removal.requireAllowed(job.basis());
    }
    var unused =
        apply(
            pruner ->
                job.basis()
                    .files(FileProjection.FILES.inPartitions(pruner::partitionMayMatch))
                    .filter(pruner::mayMatch));
  }

  /**
   * Extends the run to a later version. It returns false if it cannot, and is then of no further
   * use.
   */
  boolean catchUp(LogState head) {
    boolean redefines = !output.destination().metadata().equals(job.basis().metadata());
    Optional<Collection<AddFile>> added = winners.addedUpTo(head, redefines);
    return added.isPresent()
        && (added.get().isEmpty()
            || apply(pruner -> added.get().stream().filter(pruner::mayMatch)));
  }

  /** Returns false if one of the files matches a source row that has been taken for new. */
  private boolean apply(Files files) {
    FilePruner unmatched = pruner(RowFilter.of(rules.unmatchedReach()));
    Map<String, TargetFile> begun = new LinkedHashMap<>();
    for (int i = 0; i < source.pieces(); i++) {
      boolean first = i == pruners.size();
      if (!first && source.pieces() > 1 && isEmpty(files.apply(pruners.get(i)))) {
        continue;
      }
      SourcePiece piece = onlyPiece != null ? onlyPiece : new SourcePiece(rules, source, i);
      if (first) {
        pruners.add(pruner(piece.reach()));
      }
      if (source.pieces() == 1) {
        onlyPiece = piece;
        FilePruner either =
            rules.notMatchedBySource().isEmpty()
                ? pruners.get(0)
                : pruner(
                    RowFilter.of(
                        Expression.Junction.or(
                            List.of(piece.reach().condition(), rules.unmatchedReach()))));
        settle(files.apply(either).map(this::target), piece);
      } else {
        visit(
            files.apply(pruners.get(i)).map(file -> begun.getOrDefault(file.path(), target(file))),
            (file, open) -> {
              file.match(open, piece);
              return new TargetFile.Stays();
            },
            visit -> {
              if (visit.file().hasMatch()) {
                begun.put(visit.file().file().path(), visit.file());
              }
            });
      }
      BitSet found = piece.matched();
      if (first) {
        matched.add(found);
        piece.insertUnmatched(output);
      } else {
        found.andNot(matched.get(i));
        if (!found.isEmpty() && !rules.notMatched().isEmpty()) {
          return false;
        }
      }
    }
    if (source.pieces() != 1) {
      settle(begun.values().stream(), null);
      if (!rules.notMatchedBySource().isEmpty()) {
        settle(
            files
                .apply(unmatched)
                .filter(file -> !begun.containsKey(file.path()) && !dropsUnread(file, unmatched))
                .map(this::target),
            null);
      }
    }
    finishFiles();
    return true;
  }

  private static boolean isEmpty(Stream<AddFile> files) {
    try (files) {
      return files.findAny().isEmpty();
    }
  }

  private FilePruner pruner(RowFilter filter) {
    return FilePruner.of(filter, rules.destination().metadata(), rules.destination().mapping());
  }

  private TargetFile target(AddFile file) {
    return new TargetFile(file, rules, output);
  }

  /**
   * Removes a file whose partition shows that a DELETE takes every row, and tells whether it did.
   */
  private boolean dropsUnread(AddFile file, FilePruner condition) {
    if (rules.join() != null
        || rules.writesValues()
        || !condition.allRowsMatch(file.partitionValues())) {
      return false;
    }
    output.countDeleted(reader.liveRows(file));
    unread.set(removed.size());
    remove(file);
    return true;
  }

  private void remove(AddFile file) {
    removed.add(file.remove(true));
    winners.changes(file);
  }

  /** Does all that is left to do for each file, with one opening of it. */
  private void settle(Stream<TargetFile> files, @Nullable SourcePiece piece) {
    visit(
        files,
        (file, open) -> {
          if (piece != null) {
            file.match(open, piece);
          }
          if (!rules.notMatchedBySource().isEmpty()) {
            file.changeUnmatched(open);
          }
          return file.settle(open, job);
        },
        visit -> {
          AddFile file = visit.file().file();
          if (visit.fate() instanceof TargetFile.Hidden hidden) {
            actions.add(vectors.hide(file, hidden.rows(), hidden.hidden()));
          } else if (visit.fate() instanceof TargetFile.Replaced replaced) {
            actions.addAll(replaced.successors());
          }
          if (visit.file().losesRows()) {
            remove(file);
          } else if (visit.file().hasMatch() && !rules.notMatched().isEmpty()) {
            winners.reliesOn(file);
          }
        });
  }

  /** Works on files side by side, and hands each result to {@code done} on this thread. */
  private void visit(
      Stream<TargetFile> files,
      BiFunction<TargetFile, OpenFile, TargetFile.Fate> work,
      Consumer<Visit> done) {
    Function<TargetFile, Visit> task =
        file -> {
          try (OpenFile open = reader.open(file.file(), output.ids().read())) {
            return new Visit(file, work.apply(file, open));
          }
        };
    TableRoot root = job.basis().root();
    try (files) {
      for (Iterator<TargetFile> all = files.iterator(); all.hasNext(); ) {
        List<TargetFile> small = new ArrayList<>();
        List<TargetFile> large = new ArrayList<>();
        while (small.size() + large.size() < FILES_LISTED_AT_ONCE && all.hasNext()) {
          TargetFile file = all.next();
          (file.file().size() <= DataFileReader.SMALL_FILE_BYTES ? small : large).add(file);
        }
        ParallelTasks.all(
                root.requestThreads(),
                small,
                DataFileReader.smallFilesAtOnce(root, SMALL_FILES_AT_ONCE),
                task)
            .forEach(done);
        ParallelTasks.all(root.environment().workers(), large, Plan.TASKS_AT_ONCE, task)
            .forEach(done);
      }
    }
  }

  private void finishFiles() {
    // Once a commit has a change file, readers of the feed look at nothing else in it.
    if (output.recordsChanges() && removed.size() > unread.cardinality()) {
      visit(
          unread.stream().mapToObj(at -> target(removed.get(at).asAdded())),
          (file, open) -> {
            for (int group = 0; group < open.parquet().groups(); group++) {
              open.read(group, Set.of()).forEachRemaining(output::recordDeleted);
            }
            return new TargetFile.Stays();
          },
          visit -> {});
      unread.clear();
    }
    vectors.finish();
    actions.addAll(output.finish());
  }

  long rowsUpdated() {
    return output.updated();
  }

  /** Returns a number that rises whenever the run writes or removes something. */
  long progress() {
    return (long) actions.size() + removed.size();
  }

  PreparedChange change() {
    List<Action> all = output.destination().actionsAfter(job.basis());
    all.addAll(actions);
    if (all.isEmpty() && removed.isEmpty() && job.settings().applications().isEmpty()) {
      return PreparedChange.NOTHING;
    }
    Map<String, String> metrics =
        new TreeMap<>(Map.of("numDeletedRows", Long.toString(output.deleted())));
    if (rules.join() != null) {
      metrics.putAll(
          Map.of(
              "numTargetRowsInserted",
              Long.toString(output.inserted()),
              "numTargetRowsUpdated",
              Long.toString(output.updated()),
              "numTargetRowsDeleted",
              Long.toString(output.deleted())));
    } else if (rules.writesValues()) {
      metrics.put("numUpdatedRows", Long.toString(output.updated()));
    }
    Change change =
        Change.of(rules.operation(), all)
            .removing(removed)
            .withParameters(rules.parameters())
            .withMetrics(metrics)
            .withReads(ReadSet.WHOLE_TABLE);
    boolean copies =
        !removed.isEmpty()
            && actions.stream()
                .anyMatch(action -> action instanceof AddFile add && add.deletionVector() == null);
    return new PreparedChange(
        copies ? RowTracking.copying(change, job.basis()) : change,
        output.inserted() + output.updated(),
        output.deleted() + output.updated());
  }
}
