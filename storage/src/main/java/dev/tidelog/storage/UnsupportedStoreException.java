package dev.tidelog.storage;

import java.io.IOException;

/** A file system has no connector, or cannot promise what a commit needs. Nothing was written. */
public final class UnsupportedStoreException extends IOException {
  private static final long serialVersionUID = 1;

  /** Takes a message that names the file system, the cause and the remedy. */
  public UnsupportedStoreException(String message) {
    super(message);
  }
}
