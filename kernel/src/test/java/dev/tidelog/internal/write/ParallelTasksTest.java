package dev.tidelog.internal.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.error.TidelogException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ParallelTasksTest {
  @Test
  @Timeout(60)
  void anInterruptedCallerStillWaitsForTheTaskThatAWorkerHasStarted() {
    Thread caller = Thread.currentThread();
    CompletableFuture<Boolean> started = new CompletableFuture<>();
    AtomicBoolean interruptSent = new AtomicBoolean();
    AtomicBoolean returned = new AtomicBoolean();
    AtomicBoolean ended = new AtomicBoolean();
    List<Supplier<Boolean>> steps =
        List.of(
            () -> {
              started.join();
              caller.interrupt();
              return interruptSent.compareAndSet(false, true);
            },
            () -> {
              started.complete(true);
              while (!returned.get()
                  && !(interruptSent.get() && caller.getState() == Thread.State.WAITING)) {
                Thread.onSpinWait();
              }
              return ended.compareAndSet(false, true);
            });
    try {
      assertThatThrownBy(
              () -> ParallelTasks.all(task -> new Thread(task).start(), steps, 2, Supplier::get))
          .isInstanceOf(TidelogException.class);
      assertThat(ended).isTrue();
    } finally {
      returned.set(true);
      assertThat(Thread.interrupted()).isTrue();
    }
  }
}
