package dev.tidelog.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A realistic mistake, as a patch to one source file of the kernel.
 *
 * @param file the path beneath {@code dev/tidelog/internal}
 * @param original code that occurs once in it, in any layout
 * @param members fields and methods that the replacement needs
 * @param breaks the invariants of which the simulation must report one
 */
record PlantedBug(
    String name,
    String file,
    String original,
    String replacement,
    String members,
    List<Invariant> breaks) {
  private static final String STAMP = "Math.max(root.environment().clock().millis(), floor + 1)";

  private static final List<PlantedBug> CONCURRENT =
      List.of(
          of(
                  "no restamp after a conflict",
                  "commit/Stamper",
                  STAMP,
                  "stamps.computeIfAbsent(change, first -> " + STAMP + ")",
                  Invariant.TIMESTAMPS_RISE)
              .with("private final Map<Change, Long> stamps = new java.util.IdentityHashMap<>();"),
          of(
              "a sink commits onto any offset",
              "sink/BatchCommit",
              "offset != piece.after()",
              "false",
              Invariant.COMMITS_ARE_SERIALIZABLE),
          of(
              "the stamp trusts the clock",
              "commit/Stamper",
              STAMP,
              "root.environment().clock().millis()",
              Invariant.TIMESTAMPS_RISE),
          of(
                  "a publish that looks and then overwrites",
                  "commit/Publication",
                  "log.publish(",
                  "!log.has(draft.version()) && overwrite(",
                  Invariant.NO_ACKNOWLEDGED_COMMIT_IS_LOST)
              .with(
                  "boolean overwrite(long version, dev.tidelog.storage.Content content) { return root.doing(\"write\", log.pathOf(version), (store, file) -> { store.replace(file, content); return true; }); }"),
          of(
              "a lost reply is taken for a lost race",
              "commit/Publication",
              "return settled(this::makeDurableAndConfirm);",
              "return Result.LOST;",
              Invariant.NO_COMMIT_IS_DOUBLED),
          of(
              "a write that may still land is reported as failed",
              "commit/Publication",
              "root.isLocal()",
              "true",
              Invariant.NO_REFUSED_COMMIT_APPEARS),
          of(
              "no look at the previous commit after publishing",
              "commit/Publication",
              "draft.previous() != null && previousHolds()",
              "draft.previous() != null",
              Invariant.NO_ACKNOWLEDGED_COMMIT_IS_LOST),
          of(
              "no check against the winners",
              "commit/Request",
              "check.requireNoConflictUpTo(head);",
              "",
              Invariant.COMMITS_ARE_SERIALIZABLE),
          of(
              "a merge ignores the rows that a winner added",
              "merge/Winners",
              "unseen.put(path, add);",
              "unseen.remove(path);",
              Invariant.COMMITS_ARE_SERIALIZABLE),
          of(
              "the search by time is off by one",
              "time/TimeSearch",
              "time.get().timestamp().toEpochMilli() <= millis",
              "time.get().timestamp().toEpochMilli() < millis",
              Invariant.A_TIME_KEEPS_ITS_ANSWER),
          of(
              "cleanup by mtime",
              "expiry/Cutoff",
              "times.find(version).filter(at -> !at.timestamp().isAfter(time))",
              "times.head().log().stat(version).filter(file -> !file.modified().isAfter(time))",
              Invariant.RETAINED_VERSIONS_STAY_READABLE),
          of(
              "cleanup does not read the pins again after its intent",
              "cleanup/Cleanup",
              "kept.isEmpty() || kept.first() >= planned.base().version()",
              "true",
              Invariant.PINNED_VERSIONS_STAY_READABLE),
          of(
              "vacuum spares only the latest version",
              "vacuum/FileHistory",
              "version > atCutoff && Reachability.visitCommit(root, version, paths)",
              "version > atCutoff",
              Invariant.RETAINED_VERSIONS_STAY_READABLE),
          of(
              "a commit is copied before its data",
              "recovery/copy/Transfer",
              "waiting.add(commit);",
              "waiting.add(commit); publishWaiting();",
              Invariant.A_REPLICA_IS_A_VALID_TABLE));

  /** What only an operator's commands, slips and outages bring out. */
  private static final List<PlantedBug> OPERATOR =
      List.of(
          of(
              "prune deletes files that no log named",
              "recovery/copy/Pruning",
              "this::isAbandoned",
              "file -> true",
              Invariant.FOREIGN_FILES_ARE_UNTOUCHED),
          of(
              "vacuum deletes a file that is older than the table",
              "vacuum/Vacuum",
              "&& !file.modified().isBefore(created)",
              "",
              Invariant.FOREIGN_FILES_ARE_UNTOUCHED),
          of(
              "manifests ignore a commit's removes",
              "commit/SymlinkManifests",
              "change.removed().forEach(",
              "new RemovedFiles().forEach(",
              Invariant.MANIFESTS_ARE_CURRENT),
          of(
              "a table beneath the table is swept",
              "reachability/TableWalk",
              "!folder.path.isEmpty() && marksATable(entry)",
              "false",
              Invariant.FOREIGN_FILES_ARE_UNTOUCHED),
          of(
              "a fork is missed once the log is cleaned past it",
              "recovery/audit/Comparison",
              "long shared = provenUpTo(limit);",
              "long shared = limit;",
              Invariant.NO_ROW_IS_LOST),
          of(
              "one file name on both forks is taken for one file",
              "recovery/copy/ForkedTail",
              "twin -> areSame.next()",
              "twin -> true",
              Invariant.A_COPY_EQUALS_ITS_SOURCE,
              Invariant.NO_ROW_IS_LOST),
          of(
              "a resync with swapped arguments runs",
              "recovery/copy/Roles",
              "if (isSwapped &&",
              "if (false &&",
              Invariant.ROLES_ARE_RESPECTED),
          of(
              "an open handle commits to a replica",
              "commit/Committer",
              "now = replicaGuard.requirePrimary(head, look);",
              "now = role;",
              Invariant.ROLES_ARE_RESPECTED),
          of(
              "repair takes the other copy's edited commit",
              "recovery/audit/CommitDispute",
              "return weighed == Favours.THEIRS && isUnknown ? Favours.NEITHER : weighed;",
              "return Favours.THEIRS;",
              Invariant.A_REPAIR_RESTORES),
          of(
              "repair does not bring back a lost newest commit",
              "recovery/repair/CommitChoice",
              "comparison.lostUpTo()",
              "-1L",
              Invariant.A_REPAIR_RESTORES),
          of(
              "verify passes a file that was damaged before it was copied",
              "recovery/audit/FileComparison",
              "FileState copy = new FileChecker",
              "if (new SameBytes(path).in(source, replica)) { return FileState.SOUND; } FileState copy = new FileChecker",
              Invariant.VERDICTS_ARE_TRUE),
          of(
              "verify passes a file that both sides lost",
              "recovery/audit/FileComparison",
              "? FileState.GONE :",
              "? FileState.SOUND :",
              Invariant.VERDICTS_ARE_TRUE),
          of(
              "damage at the source counts against the replica",
              "recovery/audit/FileComparison",
              "-> FileState.DAMAGED_AT_SOURCE;",
              "-> FileState.DAMAGED;",
              Invariant.VERDICTS_ARE_TRUE));

  static final List<PlantedBug> ALL =
      Stream.concat(CONCURRENT.stream(), OPERATOR.stream()).toList();

  boolean needsAnOperator() {
    return OPERATOR.contains(this);
  }

  private static PlantedBug of(
      String name, String file, String original, String replacement, Invariant... breaks) {
    return new PlantedBug(name, file + ".java", original, replacement, "", List.of(breaks));
  }

  private PlantedBug with(String newMembers) {
    return new PlantedBug(name, file, original, replacement, newMembers, breaks);
  }

  /** Returns the file's source with the bug in it. */
  String patchedSource() throws IOException {
    String source =
        Files.readString(Path.of("../../kernel/src/main/java/dev/tidelog/internal", file));
    Pattern code =
        Pattern.compile(
            original
                .replace(" ", "")
                .chars()
                .mapToObj(c -> Pattern.quote(Character.toString(c)))
                .collect(Collectors.joining("\\s*")));
    assertThat(code.matcher(source).results())
        .as("places in %s with `%s`", file, original)
        .hasSize(1);
    String patched = code.matcher(source).replaceFirst(Matcher.quoteReplacement(replacement));
    return patched.substring(0, patched.lastIndexOf('}')) + members + "}";
  }

  @Override
  public String toString() {
    return name;
  }
}
