package dev.tidelog.internal.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.storage.Content;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TurnsTest {
  private final Turns turns = new Turns(1);
  private final ByteArrayOutputStream written = new ByteArrayOutputStream();
  private final FutureTask<Boolean> second =
      new FutureTask<>(
          () -> {
            turns.inTurn(Content.of(new byte[] {2})).writeTo(written);
            return true;
          });

  @Test
  void aWriteWaitsUntilTheOneBeforeItHasEndedEvenInFailure() throws Exception {
    Content failing =
        out -> {
          queueTheSecond();
          out.write(1);
          throw new IOException("the disk is full");
        };

    assertThatIOException().isThrownBy(() -> turns.inTurn(failing).writeTo(written));

    assertThat(second.get()).isTrue();
    assertThat(written.toByteArray()).containsExactly(1, 2);
  }

  @Test
  void aWriteThatStillWaitsWhenTheCopyStopsWritesNothing() throws IOException {
    Content stopping =
        out -> {
          queueTheSecond();
          turns.close();
          out.write(1);
        };

    turns.inTurn(stopping).writeTo(written);

    assertThatThrownBy(second::get).hasCauseInstanceOf(IOException.class);
    assertThat(written.toByteArray()).containsExactly(1);
  }

  private void queueTheSecond() {
    Thread thread = new Thread(second);
    thread.start();
    while (thread.isAlive() && thread.getState() != Thread.State.WAITING) {
      Thread.onSpinWait();
    }
  }
}
