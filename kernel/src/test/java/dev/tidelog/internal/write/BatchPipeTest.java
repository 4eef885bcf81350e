package dev.tidelog.internal.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class BatchPipeTest {
  private static final int BATCHES = 500;
  private static final Executor THREADS = task -> new Thread(task).start();

  /** Each batch's size is its number. */
  private static Iterator<ColumnBatch> batches(IntConsumer onMade) {
    return IntStream.range(0, BATCHES)
        .mapToObj(
            number -> {
              onMade.accept(number);
              return ColumnBatch.of(Schema.of(), number);
            })
        .iterator();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void everyBatchArrivesInOrderAndFewWait(boolean workersRun) {
    AtomicInteger made = new AtomicInteger();
    List<Integer> arrived = new ArrayList<>();
    BatchPipe.pipe(
        workersRun ? THREADS : task -> {},
        batches(made::set),
        batch -> {
          assertThat(made.get() - batch.size()).isLessThan(30);
          arrived.add(batch.size());
        });
    assertThat(arrived).isEqualTo(IntStream.range(0, BATCHES).boxed().toList());
  }

  @Test
  void aFailureOfTheSinkStopsBothSides() {
    AtomicInteger made = new AtomicInteger();
    AtomicInteger last = new AtomicInteger();
    assertThatThrownBy(
            () ->
                BatchPipe.pipe(
                    THREADS,
                    batches(made::set),
                    batch -> {
                      last.set(batch.size());
                      if (batch.size() == 100) {
                        throw new IllegalStateException("full");
                      }
                    }))
        .hasMessage("full");
    assertThat(last).hasValue(100);
    assertThat(made).hasValueLessThan(130);
  }

  @Test
  void anInterruptedCallerStillWaitsForTheSink() {
    Thread caller = Thread.currentThread();
    CompletableFuture<Boolean> started = new CompletableFuture<>();
    AtomicBoolean returned = new AtomicBoolean();
    AtomicBoolean ended = new AtomicBoolean();
    Executor awaitingTheSink =
        task -> {
          THREADS.execute(task);
          started.join();
          caller.interrupt();
        };
    try {
      assertThatThrownBy(
              () ->
                  BatchPipe.pipe(
                      awaitingTheSink,
                      batches(number -> {}),
                      batch -> {
                        started.complete(true);
                        while (!returned.get() && !isStopping(caller)) {
                          Thread.onSpinWait();
                        }
                        ended.set(!returned.get());
                      }))
          .isInstanceOfSatisfying(
              TidelogException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.INTERRUPTED));
      assertThat(ended).isTrue();
    } finally {
      returned.set(true);
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  private static boolean isStopping(Thread caller) {
    return Arrays.stream(caller.getStackTrace())
        .anyMatch(frame -> frame.getMethodName().equals("awaitUninterruptibly"));
  }
}
