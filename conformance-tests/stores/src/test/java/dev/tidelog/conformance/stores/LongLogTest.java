package dev.tidelog.conformance.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.history.TimeBound;
import dev.tidelog.storage.Store;
import dev.tidelog.storage.Stores;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Counts store calls on a log of 100,000 commits. It lies on local disk, behind a store that lists
 * from a name as S3 does, because a test server takes minutes to accept so many objects.
 */
class LongLogTest {
  private static final int COMMITS = 100_000;

  private final AtomicInteger reads = new AtomicInteger();
  private final AtomicInteger longestRead = new AtomicInteger();
  private final AtomicInteger listed = new AtomicInteger();

  @Test
  void aTimeLookupTakesAtMostTwentySmallReadsAndNoFullListing(@TempDir Path folder)
      throws IOException {
    Files.createDirectory(folder.resolve("_delta_log"));
    for (int version = 0; version < COMMITS; version++) {
      Files.write(folder.resolve(PlainLog.path(version)), PlainLog.commit(version));
    }
    try (Table table = Table.open(folder.toString())) {
      table.checkpoint();
    }
    for (int version : List.of(0, 1, 31_337, 50_000, 77_777, COMMITS - 2)) {
      listed.set(0);
      try (Table table =
          Table.open(folder.toString(), TableOptions.defaults().withStores(this::counting))) {
        table.latest();
        reads.set(0);
        longestRead.set(0);
        Instant time = PlainLog.timeOf(version).plusMillis(1);
        assertThat(table.resolve(time, TimeBound.AT_OR_BEFORE).version()).isEqualTo(version);
      }
      assertThat(reads).as("reads for version %d", version).hasValueBetween(1, 20);
      assertThat(longestRead).hasValueLessThanOrEqualTo(16_384);
      assertThat(listed).hasValueLessThan(100);
    }
  }

  private Store counting(URI root) throws IOException {
    Store real = Stores.standard(Map.of()).open(root);
    InvocationHandler handler = (proxy, method, arguments) -> count(real, method, arguments);
    return (Store)
        Proxy.newProxyInstance(Store.class.getClassLoader(), new Class<?>[] {Store.class}, handler);
  }

  private Object count(Store real, Method method, Object[] arguments) throws Throwable {
    switch (method.getName()) {
      case "listsFromName" -> {
        return true;
      }
      case "list" -> {
        return real.list((String) arguments[0], (String) arguments[1])
            .peek(entry -> listed.incrementAndGet());
      }
      case "stat", "statFile" -> noteRead(0);
      case "read" -> {
        reads.incrementAndGet();
        byte[] bytes =
            real.read((String) arguments[0], (Long) arguments[1], (Integer) arguments[2]);
        longestRead.accumulateAndGet(bytes.length, Math::max);
        return bytes;
      }
      case "open", "openRanges" -> noteRead(Integer.MAX_VALUE);
      default -> {}
    }
    try {
      return method.invoke(real, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private void noteRead(int length) {
    reads.incrementAndGet();
    longestRead.accumulateAndGet(length, Math::max);
  }
}
