package dev.tidelog.internal.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.storage.Content;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CopyThrottleTest {
  private final ByteArrayOutputStream written = new ByteArrayOutputStream();
  private final CompletableFuture<Boolean> goOn = new CompletableFuture<>();

  @Test
  void aWriteWaitsUntilTheOneBeforeItHasEndedEvenInFailure() throws Exception {
    CopyThrottle turns = new CopyThrottle(1);
    Content failing =
        out -> {
          slowly(1).writeTo(out);
          throw new IOException("the disk is full");
        };
    Future<?> first = untilItWaits(() -> write(turns, failing));
    Future<?> second = untilItWaits(() -> write(turns, Content.of(new byte[] {2})));

    goOn.complete(true);

    second.get();
    assertThatThrownBy(first::get).hasRootCauseMessage("the disk is full");
    assertThat(written.toByteArray()).containsExactly(1, 2);
  }

  @Test
  void theCallerDoesNotWaitForATurn() throws Exception {
    CopyThrottle turns = new CopyThrottle(1);
    Future<?> first = untilItWaits(() -> write(turns, slowly(1)));

    write(turns, Content.of(new byte[] {2}));

    goOn.complete(true);
    first.get();
    assertThat(written.toByteArray()).containsExactly(2, 1);
  }

  @Test
  void closingStopsTheWritesUnderWayAndWaitsForThem() throws Exception {
    CopyThrottle turns = new CopyThrottle(1);
    Future<?> writing = untilItWaits(() -> write(turns, slowly(1)));
    Future<?> queued = untilItWaits(() -> write(turns, Content.of(new byte[] {2})));

    Future<?> closing = untilItWaits(turns::close);

    assertThat(closing).isNotDone();
    goOn.complete(true);
    closing.get();
    assertThatThrownBy(writing::get).hasRootCauseMessage("the copy has stopped");
    assertThatThrownBy(queued::get).hasRootCauseMessage("the copy has stopped");
    assertThatThrownBy(() -> write(turns, slowly(3))).isInstanceOf(CancellationException.class);
    assertThat(written.toByteArray()).isEmpty();
  }

  private Content slowly(int value) {
    return out -> {
      goOn.join();
      out.write(new byte[] {(byte) value});
    };
  }

  private void write(CopyThrottle turns, Content content) {
    turns.admit(
        () -> {
          try {
            turns.inTurn(content).writeTo(written);
            return true;
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  private static Future<?> untilItWaits(Runnable work) {
    FutureTask<?> task = new FutureTask<>(work, true);
    Thread thread = new Thread(task);
    thread.start();
    while (thread.isAlive() && thread.getState() != Thread.State.WAITING) {
      Thread.onSpinWait();
    }
    return task;
  }
}
