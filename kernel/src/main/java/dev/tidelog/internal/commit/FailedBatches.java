package dev.tidelog.internal.commit;

import dev.tidelog.error.ConflictException;
import dev.tidelog.internal.action.AppTransaction;
import dev.tidelog.internal.log.LogState;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The application versions that failed on one handle and have not been written since.
 *
 * <p>A table keeps only an application's newest version. Were batch 42 to commit after 41 has
 * failed, the retry of 41 would be skipped as already written. So 42 is refused, and then holds
 * back 43 in the same way.
 */
final class FailedBatches {
  /** The reach of a failure whose caller did not wait for it, and so may never have seen it. */
  static final long ALL_LATER_REQUESTS = Long.MAX_VALUE;

  /** By application and failed version, the number of the last request that it holds back. */
  private final Map<String, NavigableMap<Long, Long>> failed = new HashMap<>();

  synchronized void add(List<AppTransaction> batch, long lastRequestHeldBack) {
    for (AppTransaction own : batch) {
      failed
          .computeIfAbsent(own.appId(), id -> new TreeMap<>())
          .merge(own.version(), lastRequestHeldBack, Math::max);
    }
  }

  /**
   * Fails if a request would overtake a failed batch.
   *
   * @param pending what the requests before it in the same commit write
   */
  synchronized void requireNoneBefore(
      List<AppTransaction> batch,
      long request,
      LogState head,
      Map<String, AppTransaction> pending) {
    for (AppTransaction own : batch) {
      String id = own.appId();
      for (Map.Entry<Long, Long> earlier :
          failed
              .getOrDefault(id, Collections.emptyNavigableMap())
              .headMap(own.version(), false)
              .entrySet()) {
        long version = earlier.getKey();
        if (request <= earlier.getValue()
            && !ApplicationVersions.reached(head.transactions(), id, version)
            && !ApplicationVersions.reached(pending, id, version)) {
          throw ConflictException.earlierBatchFailed(id, version, head.version());
        }
      }
    }
  }

  /** Forgets the failures that a commit of this handle has made good. */
  synchronized void written(AppTransaction committed) {
    NavigableMap<Long, Long> versions = failed.get(committed.appId());
    if (versions != null) {
      versions.headMap(committed.version(), true).clear();
      if (versions.isEmpty()) {
        failed.remove(committed.appId());
      }
    }
  }
}
