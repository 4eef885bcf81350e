package dev.tidelog.internal.recovery.audit;

import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.FindingCode;

/** The advice that several kinds of finding share. */
final class Remedies {
  static final String FETCH =
      "Run Recovery.at(TABLE).repairFrom(OTHER, depth) with a healthy copy.";
  static final String MEND_SOURCE = "Run Recovery.at(SOURCE).repairFrom(REPLICA, depth).";
  static final String REBUILD =
      "Run Recovery.at(TABLE).repair(depth), which rebuilds it from the commits.";

  private Remedies() {}

  static String fetchOrAccept(long version) {
    return FETCH
        + " If the commit is as it was meant to be, run Recovery.at(TABLE).accept(%d)."
            .formatted(version);
  }

  /** The whole commit would break the hash chain of the commits that followed the cut one. */
  static String acceptTheLoss(long version) {
    return "Later commits were built on what is left of it. Make its lost changes again, and run Recovery.at(TABLE).accept(%d)."
        .formatted(version);
  }

  /** An accepted edit is no fault, but an auditor must still see it. */
  static Finding acceptedEdit(LogInventory log, long version) {
    return Findings.warning(
        FindingCode.COMMIT_EDITED,
        log.pathOf(version),
        version,
        "Version " + version + " was changed after it was written, and that was accepted.",
        "None, if the edit was meant. This warning stays for as long as the commit does.");
  }
}
