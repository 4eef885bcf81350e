package dev.tidelog.internal.commit;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.AppTransaction;
import java.util.List;
import java.util.Map;

/** Compares the application versions of a write with those that a table has. */
public final class ApplicationVersions {
  private ApplicationVersions() {}

  /**
   * Tells whether a write repeats an earlier one: each of its applications has that version or a
   * later one. If only some do, skipping would lose rows and writing could double others, so that
   * fails with {@code INVALID_INPUT}.
   *
   * @param written the newest transaction of each application, by its id
   */
  public static boolean areWritten(List<AppTransaction> own, Map<String, AppTransaction> written) {
    AppTransaction repeated = null;
    AppTransaction fresh = null;
    for (AppTransaction transaction : own) {
      if (reached(written, transaction.appId(), transaction.version())) {
        repeated = transaction;
      } else {
        fresh = transaction;
      }
    }
    if (repeated != null && fresh != null) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          ("The application '%s' has already written version %d or a later one, but '%s' has not written version %d, so this write is neither new nor a repeat."
                  + " Nothing was committed. Leave out the applications that have not advanced, and their rows.")
              .formatted(repeated.appId(), repeated.version(), fresh.appId(), fresh.version()));
    }
    return repeated != null;
  }

  static boolean reached(Map<String, AppTransaction> written, String id, long version) {
    AppTransaction newest = written.get(id);
    return newest != null && newest.version() >= version;
  }
}
