package dev.tidelog.internal.io;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import java.io.InterruptedIOException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How an interrupt ends an operation. Inside the kernel it shows as a failure of the store, whose
 * calls it breaks off. The operation cleans up with the interrupt put aside, and then reports
 * {@code INTERRUPTED} with the thread's flag set.
 */
public final class Interrupts {
  private static final int MAX_CAUSES = 20;

  private Interrupts() {}

  /** Fails with {@code INTERRUPTED} if this thread's flag is set, and leaves it set. */
  public static void check() {
    if (Thread.currentThread().isInterrupted()) {
      throw interrupted(null);
    }
  }

  /** Sets this thread's flag, and returns the error to throw. */
  public static TidelogException interrupted(@Nullable Throwable cause) {
    Thread.currentThread().interrupt();
    return new TidelogException(
        ErrorCode.INTERRUPTED,
        "The thread was interrupted, and nothing was committed. Its flag is still set; clear it before trying again on this thread.",
        cause);
  }

  /** Returns {@code INTERRUPTED} in place of a store's failure that an interrupt caused. */
  public static RuntimeException explain(RuntimeException failure) {
    return failure instanceof TidelogException typed
            && typed.code() == ErrorCode.STORAGE_FAILURE
            && (Thread.currentThread().isInterrupted() || hasInterruptAsCause(failure))
        ? interrupted(failure)
        : failure;
  }

  /** Runs an operation, and {@linkplain #explain explains} its failure. */
  public static <T> T explaining(Supplier<T> operation) {
    try {
      return operation.get();
    } catch (RuntimeException failure) {
      throw explain(failure);
    }
  }

  /** Runs a cleanup with the thread's flag cleared, and then sets it again. */
  public static void deferring(Runnable cleanup) {
    boolean pending = Thread.interrupted();
    try {
      cleanup.run();
    } finally {
      if (pending) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /**
   * Hands {@code work} to a frame that runs it and then cleans up. An interrupt that arrives before
   * the work has ended stays pending until the frame has returned.
   */
  public static <T> T sparing(Function<Supplier<T>, T> frame, Supplier<T> work) {
    AtomicBoolean pending = new AtomicBoolean();
    try {
      return frame.apply(
          () -> {
            try {
              return work.get();
            } finally {
              pending.set(Thread.interrupted());
            }
          });
    } finally {
      if (pending.get()) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Some clients clear the flag when they throw. Subclasses of the I/O exception are timeouts. */
  private static boolean hasInterruptAsCause(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(MAX_CAUSES)
        .anyMatch(
            cause ->
                cause instanceof InterruptedException
                    || cause.getClass() == InterruptedIOException.class);
  }
}
