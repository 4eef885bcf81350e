package dev.tidelog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.filter.Filter;
import dev.tidelog.schema.Schema;
import java.io.File;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Uses the library as a plug-in host does: from a class loader of its own, on the host's thread.
 */
class UnloadingTest {
  /** A class of the host, which outlives the plug-in. */
  public record Trip(long id, String city) {}

  @TempDir Path folder;

  @Test
  void afterTheLastCloseNoThreadRemainsAndTheClassLoaderIsCollected() throws Exception {
    WeakReference<ClassLoader> loader = runAsPlugIn();
    for (int i = 0; i < 50 && loader.get() != null; i++) {
      System.gc();
      Thread.sleep(20);
    }
    assertThat(loader.get()).isNull();
  }

  private WeakReference<ClassLoader> runAsPlugIn() throws Exception {
    List<URL> classPath = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      classPath.add(Path.of(entry).toUri().toURL());
    }
    Thread host = Thread.currentThread();
    ClassLoader hostLoader = host.getContextClassLoader();
    try (URLClassLoader loader =
        new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      host.setContextClassLoader(loader);
      List<Trip> trips =
          LongStream.range(0, 20_000).mapToObj(id -> new Trip(id, "city " + id)).toList();
      // New threads inherit the context class loader, which tells them from those of other tests.
      Supplier<List<String>> threads =
          () ->
              Thread.getAllStackTraces().keySet().stream()
                  .filter(
                      thread ->
                          !thread.equals(host) && loader.equals(thread.getContextClassLoader()))
                  .map(Thread::getName)
                  .toList();
      Runnable whileOpen = () -> assertThat(threads.get()).isNotEmpty();

      Object matching =
          loader
              .loadClass(PlugIn.class.getName())
              .getMethod("run", String.class, List.class, Runnable.class)
              .invoke(null, folder.resolve("trips").toString(), trips, whileOpen);

      assertThat(matching).isEqualTo(4L);
      assertThat(threads.get()).isEmpty();
      return new WeakReference<>(loader);
    } finally {
      host.setContextClassLoader(hostLoader);
    }
  }

  /** Writes, checkpoints, copies and reads, with pages for both the Java and the native codec. */
  public static final class PlugIn {
    private PlugIn() {}

    public static long run(String location, List<? extends Record> trips, Runnable whileOpen) {
      try (Table table = Table.create(location, Schema.parse("id long, city string"))) {
        table.append(trips);
        table.checkpoint();
        Replication.between(location, location + "-replica").copy();
        table.append(trips.subList(0, 10));
        whileOpen.run();
      }
      try (Table table = Table.open(location);
          Stream<? extends Record> rows =
              table.latest().scan().where(Filter.parse("id < 2")).as(trips.get(0).getClass())) {
        return rows.count();
      }
    }
  }
}
