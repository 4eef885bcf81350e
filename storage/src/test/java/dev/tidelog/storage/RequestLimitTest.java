package dev.tidelog.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RequestLimitTest {
  @TempDir Path folder;

  @Test
  void storesUnderOneLimitShareIt() throws Exception {
    Semaphore arrived = new Semaphore(0);
    CountDownLatch answer = new CountDownLatch(1);
    StoreProvider slow =
        root ->
            (Store)
                Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {Store.class},
                    (proxy, method, arguments) -> {
                      if (method.getName().equals("root")) {
                        return root;
                      }
                      arrived.release();
                      answer.await();
                      return Optional.empty();
                    });
    StoreProvider limited = RequestLimit.of(3).on(slow);
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      List<Future<?>> calls = new ArrayList<>();
      for (int i = 0; i < 8; i++) {
        Store store = limited.open(folder.resolve("t" + i).toUri());
        calls.add(threads.submit(() -> store.stat("f")));
      }
      arrived.acquire(3);
      assertThat(arrived.tryAcquire(200, TimeUnit.MILLISECONDS)).isFalse();
      answer.countDown();
      for (Future<?> call : calls) {
        call.get();
      }
      assertThat(arrived.availablePermits()).isEqualTo(5);
    } finally {
      threads.shutdownNow();
    }
  }

  @Test
  void aCopyBetweenStoresNeedsOnlyOneTurn() throws IOException {
    StoreProvider limited = RequestLimit.of(1).on(Stores.standard(Map.of()));
    try (Store from = limited.open(Stores.locate(folder + "/a"));
        Store to = limited.open(Stores.locate(folder + "/b"))) {
      from.replace("f", StoreContract.text("abc"));
      to.createIfAbsent(
          "f",
          out -> {
            try (InputStream in = from.open("f")) {
              in.transferTo(out);
            }
          });
      assertThat(to.read("f", 0, 9)).containsExactly('a', 'b', 'c');
    }
  }
}
