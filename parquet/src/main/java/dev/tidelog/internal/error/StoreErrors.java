package dev.tidelog.internal.error;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.storage.Stores;
import dev.tidelog.storage.UnsupportedStoreException;
import java.io.IOException;

/** Turns a store's exceptions into typed errors, with any secret in a path hidden. */
public final class StoreErrors {
  private StoreErrors() {}

  /** Returns the error for a store's failure to do {@code verb} at a described place. */
  public static TidelogException failure(String verb, String place, IOException cause) {
    if (cause instanceof UnsupportedStoreException) {
      return new TidelogException(
          ErrorCode.UNSUPPORTED_STORE, Stores.redact(String.valueOf(cause.getMessage())), cause);
    }
    return new TidelogException(
        ErrorCode.STORAGE_FAILURE,
        Stores.redact(
            "Could not "
                + verb
                + " "
                + place
                + " ("
                + cause.getClass().getSimpleName()
                + ": "
                + cause.getMessage()
                + "). Check the store's permissions, space and connection, then try again."),
        cause);
  }
}
