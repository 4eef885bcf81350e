package dev.tidelog.internal.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;

class LimitedExecutorTest {
  private final List<Runnable> threads = new ArrayList<>();
  private final List<Integer> done = new ArrayList<>();
  private final Executor limited = new LimitedExecutor(threads::add, 2);

  private void submit(int... numbers) {
    for (int number : numbers) {
      limited.execute(() -> done.add(number));
    }
  }

  @Test
  void oneThreadTakesEveryTaskWhileAnotherIsHeldUp() {
    submit(1, 2, 3, 4, 5);
    assertThat(threads).hasSize(2);

    threads.get(1).run();
    assertThat(done).containsExactly(1, 2, 3, 4, 5);
  }

  @Test
  void aThreadThatHasEndedMakesRoomForOneMore() {
    submit(1, 2);
    threads.get(0).run();
    submit(3, 4);
    assertThat(threads).hasSize(3);

    threads.get(2).run();
    assertThat(done).containsExactly(1, 2, 3, 4);
  }
}
