package dev.tidelog.internal.expiry;

import dev.tidelog.error.TidelogException;
import dev.tidelog.housekeeping.DeletionReport;
import dev.tidelog.internal.io.Deleter;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.reachability.Garbage;
import dev.tidelog.internal.reachability.HadoopChecksums;
import dev.tidelog.storage.Stores;
import java.io.IOException;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;

/** Deletes files, and counts what really went. */
public final class DeletionTally implements Serializable {
  private static final long serialVersionUID = 1;

  private final ArrayList<String> deleted = new ArrayList<>();
  private final LinkedHashMap<String, String> failed = new LinkedHashMap<>();
  private long bytes;

  /** Returns the tally that deleting these files would give. */
  public static DeletionTally expected(List<Garbage> files) {
    DeletionTally tally = new DeletionTally();
    for (Garbage file : files) {
      if (file.hasCompanion()) {
        tally.deleted.add(HadoopChecksums.of(file.path()));
      }
      tally.deleted.add(file.path());
      tally.bytes += file.size();
    }
    return tally;
  }

  /** Deletes a file after its companion, and tells whether it is gone. */
  public boolean delete(TableRoot root, Garbage file) {
    if (file.hasCompanion()) {
      delete(root, HadoopChecksums.of(file.path()), 0, file.reason());
    }
    return delete(root, file.path(), file.size(), file.reason());
  }

  private boolean delete(TableRoot root, String path, long size, Deleter.Reason reason) {
    try {
      if (root.deleter().deleteListed(path, reason)) {
        deleted.add(path);
        bytes += size;
      }
      return true;
    } catch (TidelogException failure) {
      if (!(failure.getCause() instanceof IOException refused)) {
        throw failure;
      }
      failed.put(
          path, Stores.redact(refused.getClass().getSimpleName() + ": " + refused.getMessage()));
      return false;
    }
  }

  public void add(DeletionTally other) {
    deleted.addAll(other.deleted);
    failed.putAll(other.failed);
    bytes += other.bytes;
  }

  public void fail(String path, String reason) {
    failed.put(path, reason);
  }

  public List<String> deleted() {
    return Collections.unmodifiableList(deleted);
  }

  public boolean hasFailures() {
    return !failed.isEmpty();
  }

  public DeletionReport report(Instant cutoff, long earliestVersion) {
    List<DeletionReport.Failure> failures =
        failed.entrySet().stream()
            .map(failure -> new DeletionReport.Failure(failure.getKey(), failure.getValue()))
            .toList();
    return new DeletionReport(cutoff, deleted(), bytes, failures, earliestVersion);
  }
}
