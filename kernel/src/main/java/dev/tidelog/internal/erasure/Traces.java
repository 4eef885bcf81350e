package dev.tidelog.internal.erasure;

import dev.tidelog.filter.Filter;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.action.FileAction;
import dev.tidelog.internal.action.RemoveFile;
import dev.tidelog.internal.erasure.RowProbe.Verdict;
import dev.tidelog.internal.expression.Expression;
import dev.tidelog.internal.expression.RowFilter;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.Checkpoint;
import dev.tidelog.internal.log.CheckpointReader;
import dev.tidelog.internal.log.LogListing;
import dev.tidelog.internal.log.LogState;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Looks through a log, and the files that it names, for anything left of the matching rows. A file
 * that is gone or unreadable counts unless its statistics rule it out, since those statistics may
 * be the rows' values.
 */
final class Traces {
  private final LogState head;
  private final TableRoot root;
  private final RowProbe probe;

  /** The filter's values, as a commit's predicate would spell them. */
  private final Set<String> values = new HashSet<>();

  /** The plain paths of the files that are known to hold no such row. */
  private final Set<String> clean = new HashSet<>();

  Traces(LogState head, Filter where, RowProbe probe) {
    this.head = head;
    this.root = head.root();
    this.probe = probe;
    collectValues(RowFilter.bind(where, head.metadata().schema()).condition());
  }

  private void collectValues(Expression expression) {
    if (expression instanceof Expression.In in) {
      in.sorted().forEach(value -> values.add(value.toString()));
    } else if (expression instanceof Expression.Constant constant
        && constant.value() != null
        && !(constant.value() instanceof Boolean)) {
      values.add(constant.value().toString());
    }
    expression.operands().forEach(this::collectValues);
  }

  /** Tells whether a version's own files hold such a row, even a hidden one. */
  boolean inFilesOf(LogState version) {
    try (Stream<AddFile> files = version.files()) {
      return files.anyMatch(
          file -> mayHold(root.paths().plain(file.path()), path -> probe.holdsLive(file)));
    }
  }

  /** Tells whether the commits or checkpoints from a version on show a trace. */
  boolean inLogFrom(long first) {
    LogListing log = head.log().list(first, head.version());
    // Oldest first, so that a file is met with its statistics before its removal is.
    List<Checkpoint> checkpoints = log.checkpoints();
    return checkpoints.stream()
            .filter(checkpoint -> !log.commits().containsKey(checkpoint.version() - 1))
            .anyMatch(this::inCheckpoint)
        || log.commits().keySet().stream()
            .anyMatch(version -> inCommit(() -> head.log().actions(version), ""))
        || (!checkpoints.isEmpty()
            && !head.metadata().partitionColumns().isEmpty()
            && inCheckpoint(checkpoints.get(checkpoints.size() - 1)));
  }

  private boolean inCheckpoint(Checkpoint checkpoint) {
    return RowProbe.unlessUnreadable(
            () -> {
              boolean[] found = {false};
              try (CheckpointReader reader = new CheckpointReader(root, checkpoint)) {
                reader.forEachFileAction(
                    action ->
                        found[0] = found[0] || (!isBareTombstone(action) && inAction(action, "")));
              }
              return found[0] ? Verdict.HOLDS : Verdict.CLEAN;
            })
        != Verdict.CLEAN;
  }

  /** Without partition values, the tombstone of a file that is gone holds nothing of its rows. */
  private boolean isBareTombstone(FileAction action) {
    return action instanceof RemoveFile remove
        && !remove.path().contains("=")
        && Objects.requireNonNullElse(remove.partitionValues(), Map.of()).isEmpty()
        && root.sizeOf(root.paths().plain(remove.path())) < 0;
  }

  /**
   * Tells whether a commit shows a trace.
   *
   * @param folder where a log that was set aside keeps its own files, with a slash at the end;
   *     empty for the table's log
   */
  boolean inCommit(Supplier<Optional<Stream<Action>>> commit, String folder) {
    return RowProbe.unlessUnreadable(
            () -> {
              try (Stream<Action> actions = commit.get().orElse(Stream.empty())) {
                return actions.anyMatch(action -> inAction(action, folder))
                    ? Verdict.HOLDS
                    : Verdict.CLEAN;
              }
            })
        != Verdict.CLEAN;
  }

  private boolean inAction(Action action, String folder) {
    if (action instanceof CommitInfo info) {
      return info.json().object("operationParameters").members().entrySet().stream()
          .anyMatch(
              parameter ->
                  parameter.getKey().matches("(?i).*predicates?")
                      && mentionsAValue(parameter.getValue().asText()));
    } else if (action instanceof AddFile add) {
      return inFile(add, folder);
    } else if (action instanceof RemoveFile remove) {
      return inFile(
          AddFile.of(
              remove.path(),
              Objects.requireNonNullElse(remove.partitionValues(), Map.of()),
              0,
              0,
              null,
              null),
          folder);
    }
    // The rows of a change file are in the data files that its commit adds or removes.
    return false;
  }

  private boolean inFile(AddFile file, String folder) {
    String plain = root.paths().plain(file.path());
    return mayHold(
        folder.isEmpty() || root.sizeOf(folder + plain) < 0 ? plain : folder + plain,
        path ->
            !probe.rulesOut(file) && probe.examine(path, file.partitionValues()) != Verdict.CLEAN);
  }

  private boolean mayHold(String path, Predicate<String> holds) {
    if (!clean.contains(path) && holds.test(path)) {
      return true;
    }
    clean.add(path);
    return false;
  }

  /** A value counts as a whole word, so that 7 is not found in 170. */
  private boolean mentionsAValue(String predicate) {
    // Quotes may be doubled, and then escaped as JSON.
    String text = unquoted(predicate);
    return values.stream()
        .map(Traces::unquoted)
        .filter(value -> !value.isEmpty() && text.contains(value))
        .anyMatch(
            value ->
                Pattern.compile("(?<![\\w#])" + Pattern.quote(value) + "(?!\\d)")
                    .matcher(text)
                    .find());
  }

  private static String unquoted(String text) {
    return text.replaceAll("['\"\\\\]+", " ").strip();
  }
}
