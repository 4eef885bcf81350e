package dev.tidelog.internal.io;

import dev.tidelog.storage.Stores;
import org.slf4j.LoggerFactory;

/** Reports what was survived. SLF4J starts on first use, which a clean run never pays for. */
public final class Warnings {
  private Warnings() {}

  public static void warn(String message) {
    LoggerFactory.getLogger("dev.tidelog").warn("{}", Stores.redact(message));
  }
}
