package dev.tidelog.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class WaitNoticesTest {
  private static final URI ROOT = URI.create("gs://bucket/t/");

  private final BlockingQueue<String> warnings = new LinkedBlockingQueue<>();

  @Test
  void aRequestThatGetsNoAnswerIsNamedAgainAndAgain() throws IOException {
    List<String> beforeTheAnswer = new ArrayList<>();
    Store silent =
        (Store)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Store.class},
                (proxy, method, arguments) -> {
                  beforeTheAnswer.add(warnings.take());
                  beforeTheAnswer.add(warnings.take());
                  return Optional.empty();
                });
    new LimitedStore(silent, new Semaphore(1), notices(Duration.ofMillis(10))).stat("f");
    assertThat(beforeTheAnswer)
        .hasSize(2)
        .allMatch(warning -> warning.startsWith("Still trying to look at gs://bucket/t/f after"));
  }

  @Test
  void oneNoticeSpeaksForRequestsThatFailTogether() {
    WaitNotices notices = notices(Duration.ofHours(1));
    notices.retrying("read", "a", 1, "Connection refused");
    notices.retrying("read", "b", 1, "Connection refused");
    assertThat(warnings)
        .containsExactly("Could not read a (attempt 1: Connection refused). Trying again.");
  }

  private WaitNotices notices(Duration quiet) {
    return new WaitNotices(ROOT, quiet, warnings::add);
  }
}
