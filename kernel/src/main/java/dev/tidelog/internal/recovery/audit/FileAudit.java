package dev.tidelog.internal.recovery.audit;

import dev.tidelog.internal.io.MaterializedFiles;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.reachability.NeededFile;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.FindingCode;
import dev.tidelog.recovery.Severity;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Has the files that a walk hands on examined in batches, and keeps only what is wrong with them.
 */
final class FileAudit implements Consumer<FileNeed> {
  /** Findings stop being listed long before this, so later ones need not be told apart. */
  private static final int MAX_REMEMBERED = 20_000;

  final VersionSet unreadable = new VersionSet();

  /** Versions that may give wrong rows, or whose change feed does not read. */
  final VersionSet flawed = new VersionSet();

  private final Function<List<FileNeed>, List<FileState>> exam;
  private final MaterializedFiles copies;
  private final int batchSize;
  private final NavigableSet<Long> promised;
  private final Findings findings;
  private final List<FileNeed> waiting = new ArrayList<>();
  private final Set<String> reported = new HashSet<>();

  /**
   * A file that is gone is an error if a {@code promised} version needs it, and else counts as
   * vacuumed.
   */
  FileAudit(
      TableRoot root,
      Function<List<FileNeed>, List<FileState>> exam,
      int batchSize,
      NavigableSet<Long> promised,
      Findings findings) {
    this.copies = MaterializedFiles.of(root);
    this.exam = exam;
    this.batchSize = batchSize;
    this.promised = promised;
    this.findings = findings;
  }

  @Override
  public void accept(FileNeed need) {
    if (need.file().isUnsafe()) {
      unreadable.add(need.versions());
      report(
          need,
          FindingCode.PATH_UNSAFE,
          Severity.ERROR,
          "lies among the table's own records, where no such file may be.",
          "Find out who wrote that commit, and remove the action from it. Copy refuses it.");
      return;
    }
    waiting.add(need);
    if (waiting.size() >= batchSize) {
      finish();
    }
  }

  /** Examines what is still waiting. */
  void finish() {
    List<FileState> states = exam.apply(waiting);
    for (int i = 0; i < waiting.size(); i++) {
      record(waiting.get(i), states.get(i));
    }
    waiting.clear();
  }

  private void record(FileNeed need, FileState state) {
    if (state == FileState.ELSEWHERE
        && isPromised(need)
        && need.file().role() != NeededFile.Role.CHANGES) {
      report(
          need,
          FindingCode.FILE_EXTERNAL,
          Severity.ERROR,
          "lies outside the replica, which would not survive the loss of that place.",
          "Copy with Replication.withMaterialize.");
    } else if (need.file().absolute() && copies.copyOf(need.file().path()).isEmpty()) {
      report(
          need,
          FindingCode.FILE_EXTERNAL,
          Severity.WARNING,
          "is named by an absolute path, or one outside the table, so a plain copy depends on that place.",
          "Copy with Replication.withMaterialize, or rewrite the rows into the table.");
    }
    boolean changes = need.file().role() == NeededFile.Role.CHANGES;
    if (!state.isRight() && !(changes && state == FileState.GONE)) {
      (changes || state.reads() ? flawed : unreadable).add(need.versions());
    }
    switch (state) {
      case SOUND, ELSEWHERE -> {}
      case GONE -> {
        if (changes || !isPromised(need)) {
          report(
              need,
              FindingCode.FILE_VACUUMED,
              Severity.WARNING,
              "is gone, as after a vacuum. No current or pinned rows need it.",
              "None, if it was vacuumed. Otherwise run Recovery.at(TABLE).repairFrom(OTHER, depth).");
        } else {
          report(need, FindingCode.FILE_MISSING, Severity.ERROR, "is missing.", Remedies.FETCH);
        }
      }
      case NOT_COPIED ->
          report(
              need,
              FindingCode.FILE_MISSING,
              Severity.ERROR,
              "is missing, although the source has it.",
              Remedies.FETCH);
      case UNEXAMINED ->
          report(
              need,
              FindingCode.FILE_UNEXAMINED,
              isPromised(need) ? Severity.ERROR : Severity.WARNING,
              "cannot be read from here, so nothing is known of it.",
              "Read that version: its error names the option or the feature that is lacking.");
      case ALTERED ->
          report(
              need,
              FindingCode.FILE_ALTERED,
              Severity.ERROR,
              "does not have its recorded size or checksum. It still decodes, but may give wrong rows.",
              Remedies.FETCH);
      case DAMAGED ->
          report(
              need,
              FindingCode.FILE_ALTERED,
              Severity.ERROR,
              "is damaged, and cannot be decoded.",
              Remedies.FETCH);
      case DIFFERENT ->
          report(
              need,
              FindingCode.FILE_ALTERED,
              Severity.ERROR,
              "has other content than at the source, and no checksum shows which is right.",
              Remedies.FETCH);
      case DAMAGED_AT_SOURCE ->
          report(
              need,
              FindingCode.SOURCE_DAMAGED,
              Severity.WARNING,
              "is damaged at the source, and sound in the replica.",
              Remedies.MEND_SOURCE);
    }
  }

  boolean isPromised(FileNeed need) {
    return !promised.subSet(need.versions().first(), true, need.versions().last(), true).isEmpty();
  }

  private void report(
      FileNeed need, FindingCode code, Severity severity, String fault, String remedy) {
    NeededFile file = need.file();
    if (reported.size() < MAX_REMEMBERED && !reported.add(code + " " + severity + file.path())) {
      return;
    }
    findings.add(
        code,
        severity,
        () -> {
          Finding finding =
              Findings.error(
                  code,
                  file.path(),
                  need.versions().first(),
                  "This " + file.role() + " of version " + need.versions() + " " + fault,
                  remedy);
          return severity == Severity.ERROR ? finding : Findings.softened(finding, "");
        });
  }
}
