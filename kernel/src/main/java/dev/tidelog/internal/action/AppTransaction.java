package dev.tidelog.internal.action;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import org.jspecify.annotations.Nullable;

/** The {@code txn} action: how far an application has written. */
public record AppTransaction(String appId, long version, @Nullable Long lastUpdated)
    implements Action {
  /** Returns the entry for a write of ours. One found in a log may have any id. */
  public static AppTransaction of(String appId, long version) {
    if (appId.isBlank()) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "The application id is blank. Give a name that stays the same across restarts.");
    }
    return new AppTransaction(appId, version, null);
  }
}
