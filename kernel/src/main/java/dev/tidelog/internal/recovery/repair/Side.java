package dev.tidelog.internal.recovery.repair;

import dev.tidelog.internal.commit.TableContext;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.Checkpoint;
import dev.tidelog.internal.recovery.CommitFacts;
import dev.tidelog.internal.recovery.audit.Ledger;
import dev.tidelog.internal.recovery.audit.Survey;
import dev.tidelog.internal.recovery.audit.Timetable;
import dev.tidelog.recovery.FindingCode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** One table as a repair sees it at one moment. */
record Side(Ledger ledger, Survey survey, Timetable times) {
  static Side of(TableContext table) {
    Ledger ledger = Ledger.read(table.root());
    return new Side(ledger, Survey.of(ledger, need -> {}), new Timetable(table, ledger));
  }

  TableRoot root() {
    return ledger.root();
  }

  /** Returns a commit that is there and parses. */
  Optional<CommitFacts> whole(long version) {
    return ledger.commit(version).filter(commit -> !survey.isDamaged(version));
  }

  /** Returns the versions of the errors of some kinds. */
  TreeSet<Long> errorsOf(Set<FindingCode> codes) {
    TreeSet<Long> versions = new TreeSet<>();
    survey.findings().stream()
        .filter(finding -> finding.isError() && codes.contains(finding.code()))
        .forEach(finding -> finding.version().ifPresent(versions::add));
    return versions;
  }

  /** Returns the checkpoints in which the walk found no fault, oldest first. */
  List<Checkpoint> soundCheckpoints() {
    Set<String> bad = badPaths();
    return ledger.listing().checkpoints().stream()
        .filter(checkpoint -> !bad.contains(checkpoint.path()))
        .toList();
  }

  Set<String> badPaths() {
    return survey.badFiles().stream()
        .flatMap(file -> file.paths().stream())
        .collect(Collectors.toSet());
  }
}
