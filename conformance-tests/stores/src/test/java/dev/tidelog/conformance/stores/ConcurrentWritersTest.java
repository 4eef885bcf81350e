package dev.tidelog.conformance.stores;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.DataFile;
import dev.tidelog.Table;
import dev.tidelog.history.Commit;
import dev.tidelog.storage.Store;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ConcurrentWritersTest {
  private final List<Process> writers = new ArrayList<>();

  @AfterEach
  void endWriters() {
    writers.forEach(Process::destroyForcibly);
  }

  @ParameterizedTest
  @EnumSource
  @Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void fourProcessesLoseNoCommitAndTimestampsRise(Site site) throws Exception {
    String location = site.newLocation();
    PlainLog.write(location, 0, 0);
    // The servers share this machine's processors with the writers.
    int commits = site == Site.LOCAL ? 100 : 25;
    for (int hours : List.of(-5, -2, 0, 3)) {
      writers.add(start(location, hours, commits));
    }
    for (Process writer : writers) {
      assertThat(writer.inputReader(UTF_8).readLine()).isEqualTo("ready at 0");
    }
    for (Process writer : writers) {
      writer.getOutputStream().close();
    }
    Map<Long, String> acknowledged = new TreeMap<>();
    for (Process writer : writers) {
      for (String line : writer.inputReader(UTF_8).lines().toList()) {
        String[] parts = line.split(" ", 2);
        assertThat(acknowledged.put(Long.valueOf(parts[0]), parts[1]))
            .as("other holder of %s", line)
            .isNull();
      }
      assertThat(writer.waitFor()).isZero();
    }

    assertThat(acknowledged).hasSize(4 * commits);
    try (Store store = Site.store(location)) {
      for (Map.Entry<Long, String> commit : acknowledged.entrySet()) {
        assertThat(store.read(PlainLog.path(commit.getKey()), 0, 10_000))
            .asString(UTF_8)
            .contains('"' + commit.getValue() + '"');
      }
    }
    try (Table table = Table.open(location, Site.options());
        Stream<DataFile> files = table.latest().scan().files();
        Stream<Commit> history = table.history()) {
      assertThat(files.map(DataFile::path))
          .containsExactlyInAnyOrderElementsOf(acknowledged.values());
      assertThat(history.map(Commit::timestamp).toList())
          .hasSize(acknowledged.size() + 1)
          .doesNotHaveDuplicates()
          .isSortedAccordingTo(Comparator.reverseOrder());
    }
  }

  private static Process start(String location, int hours, int commits) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return new ProcessBuilder(
            java,
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            System.getProperty("java.class.path"),
            WriterProcess.class.getName(),
            location,
            Integer.toString(hours),
            Integer.toString(commits))
        .redirectError(Redirect.INHERIT)
        .start();
  }
}
