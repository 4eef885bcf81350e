package dev.tidelog.internal.recovery.attest;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.io.ReadAhead;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.LogListing;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.reachability.Reachability;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.internal.recovery.audit.LogInventory;
import dev.tidelog.recovery.FindingCode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Holds a table's data files against an inventory. One that vacuum was free to take is no fault.
 */
final class AttestedFiles {
  private static final int AHEAD = 16;

  private enum Content {
    SAME,
    OTHER,
    GONE,
    UNREACHABLE
  }

  private final Inventory attested;
  private final LogInventory log;
  private final TableRoot root;
  private final Findings findings;

  AttestedFiles(Inventory attested, LogInventory log, Findings findings) {
    this.attested = attested;
    this.log = log;
    this.root = log.root();
    this.findings = findings;
  }

  boolean isAnyUnchanged() {
    return attested.files().stream().anyMatch(file -> examine(file) == Content.SAME);
  }

  /** Reports each file that is not as it was attested, and returns the number of the others. */
  long check() {
    long proved = 0;
    List<String> gone = new ArrayList<>();
    try (ReadAhead<Content> contents =
        ReadAhead.map(
            root.environment().workers(), attested.files().iterator(), AHEAD, this::examine)) {
      for (Inventory.LiveFile file : attested.files()) {
        String path = root.paths().plain(file.path());
        switch (contents.next()) {
          case SAME -> proved++;
          case GONE -> gone.add(path);
          case OTHER ->
              findings.add(
                  Findings.error(
                      FindingCode.FILE_ALTERED,
                      path,
                      attested.version(),
                      "This file does not have the content that was attested.",
                      InventoryCheck.INVESTIGATE));
          case UNREACHABLE ->
              findings.add(
                  Findings.error(
                      FindingCode.FILE_UNEXAMINED,
                      path,
                      attested.version(),
                      "This attested file cannot be read from here, so nothing is known of it.",
                      "Read that version: its error names the option that is lacking."));
        }
      }
    }
    if (!gone.isEmpty() && log.latest() >= attested.version()) {
      judgeGone(gone);
    }
    return proved;
  }

  /** The log is asked after the files, since a delete and a vacuum may have come in between. */
  private void judgeGone(List<String> gone) {
    Set<String> needed = new HashSet<>();
    Set<String> lost = Set.copyOf(gone);
    LogListing listing = log.files().list();
    Optional<LogState> head = InventoryCheck.stateAt(log, listing.latestVersion(), listing);
    boolean isKnown =
        head.isPresent()
            && Findings.damageIn(
                    () ->
                        Reachability.visitVersion(
                            head.get(),
                            path -> {
                              if (lost.contains(path)) {
                                needed.add(path);
                              }
                            }))
                .isEmpty();
    for (String path : gone) {
      findings.add(
          isKnown && !needed.contains(path)
              ? Findings.warning(
                  FindingCode.NOT_PROVABLE,
                  path,
                  attested.version(),
                  "This attested file was removed by a later version and has been vacuumed, so it is no longer provable.",
                  InventoryCheck.ATTEST_AGAIN)
              : Findings.error(
                  FindingCode.FILE_MISSING,
                  path,
                  attested.version(),
                  "This attested file is gone, and the log shows no later version that removed it.",
                  "Run Recovery.at(TABLE).repairFrom(OTHER, depth) with a healthy copy."));
    }
  }

  private Content examine(Inventory.LiveFile file) {
    String path = root.paths().plain(file.path());
    try {
      long size = root.sizeOf(path);
      if (size != file.size()) {
        return size < 0 ? Content.GONE : Content.OTHER;
      }
      return root.sha256(path)
          .map(hash -> hash.equals(file.sha256()) ? Content.SAME : Content.OTHER)
          .orElse(Content.GONE);
    } catch (TidelogException e) {
      if (e.code() != ErrorCode.UNSAFE_OPERATION && e.code() != ErrorCode.UNSUPPORTED_STORE) {
        throw e;
      }
      return Content.UNREACHABLE;
    }
  }
}
