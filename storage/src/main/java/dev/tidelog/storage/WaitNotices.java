package dev.tidelog.storage;

import java.net.URI;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** Says what a store is waiting for, since a connector can retry for minutes without a word. */
final class WaitNotices {
  private static final Duration QUIET = Duration.ofSeconds(10);

  private final URI root;
  private final Duration quiet;
  private final Consumer<String> warnings;
  private final AtomicLong nextNotice = new AtomicLong(System.nanoTime());

  WaitNotices(URI root) {
    this(root, QUIET, message -> LoggerFactory.getLogger("dev.tidelog").warn("{}", message));
  }

  WaitNotices(URI root, Duration quiet, Consumer<String> warnings) {
    this.root = root;
    this.quiet = quiet;
    this.warnings = warnings;
  }

  /** Reports a request that has failed and will be sent again. */
  void retrying(String verb, String place, int failures, String cause) {
    warn(
        "Could not "
            + verb
            + " "
            + place
            + " (attempt "
            + failures
            + ": "
            + cause
            + "). Trying again.");
  }

  /** Reports a request every few seconds, until the result is run. */
  Runnable await(String verb, String path) {
    if (Locations.isLocal(root)) {
      return () -> {};
    }
    CompletableFuture<Boolean> answered = new CompletableFuture<>();
    remind(answered, verb + " " + root + path, quiet);
    return () -> answered.complete(true);
  }

  private void remind(CompletableFuture<Boolean> answered, String request, Duration waited) {
    var unused =
        answered
            .copy()
            .completeOnTimeout(false, quiet.toNanos(), TimeUnit.NANOSECONDS)
            .thenAccept(
                inTime -> {
                  if (!inTime) {
                    warn(
                        "Still trying to "
                            + request
                            + " after "
                            + waited.toSeconds()
                            + " s. Check that the store is up and can be reached.");
                    remind(answered, request, waited.plus(quiet));
                  }
                });
  }

  /** Many requests fail together, so one notice speaks for all of a few seconds. */
  private void warn(String message) {
    long now = System.nanoTime();
    long due = nextNotice.get();
    if (now - due >= 0 && nextNotice.compareAndSet(due, now + quiet.toNanos() / 2)) {
      warnings.accept(Secrets.hide(message));
    }
  }
}
