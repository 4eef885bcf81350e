package dev.tidelog.crash;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.child.ChildJvm;
import dev.tidelog.crash.Journal.Receipt;
import dev.tidelog.data.Row;
import dev.tidelog.history.Commit;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SkewedWritersTest {
  private static final Schema SCHEMA = Schema.parse("entry long");
  private static final List<Integer> HOURS_OFF = List.of(-9, -3, 0, 5);
  private static final int COMMITS_EACH = 250;
  private static final String READY = "ready";

  /** Takes the table, the first entry and the clock's offset in hours. It starts when told to. */
  public static void main(String[] args) throws IOException {
    Clock clock = Clock.offset(Clock.systemUTC(), Duration.ofHours(Long.parseLong(args[2])));
    try (Table table = Table.open(args[0], TableOptions.defaults().withClock(clock))) {
      System.out.println(READY);
      System.in.readAllBytes();
      for (int i = 0; i < COMMITS_EACH; i++) {
        long entry = Long.parseLong(args[1]) + i;
        Commit commit = table.append(Set.of(Row.of(SCHEMA, entry)));
        System.out.println(new Receipt(entry, commit.version(), commit.timestamp()).line());
      }
    }
  }

  @Test
  void fourProcessesWithClocksHoursApartLoseNothingAndTimeRises(@TempDir Path folder)
      throws Exception {
    String location = folder.toString();
    Clock longAgo = Clock.fixed(Instant.EPOCH, ZoneOffset.UTC);
    Table.create(
            location,
            TableDefinition.of(SCHEMA).withProperty("delta.enableExpiredLogCleanup", "false"),
            TableOptions.defaults().withClock(longAgo))
        .close();

    List<Receipt> receipts = race(location);

    int total = HOURS_OFF.size() * COMMITS_EACH;
    assertThat(receipts)
        .extracting(Receipt::version)
        .isEqualTo(LongStream.rangeClosed(1, total).boxed().toList());
    assertThat(receipts.stream().map(Receipt::time).toList()).isSorted().doesNotHaveDuplicates();
    assertThat(
            IntStream.range(1, total)
                .filter(i -> receipts.get(i).entry() != receipts.get(i - 1).entry() + 1))
        .as("changes of writer")
        .hasSizeGreaterThan(HOURS_OFF.size());
    try (Table table = Table.open(location)) {
      assertThat(table.latest().version()).isEqualTo(total);
      assertThat(receipts)
          .allMatch(receipt -> table.timeOf(receipt.version()).timestamp().equals(receipt.time()));
      assertThat(Journal.contentsOf(table.latest()))
          .isEqualTo(LongStream.range(0, total).boxed().toList());
    }
  }

  private static List<Receipt> race(String location) throws IOException, InterruptedException {
    List<Process> writers = new ArrayList<>();
    try {
      for (int hours : HOURS_OFF) {
        List<String> arguments =
            List.of(
                location, Integer.toString(writers.size() * COMMITS_EACH), Integer.toString(hours));
        writers.add(
            ChildJvm.command(SkewedWritersTest.class.getName(), arguments)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start());
      }
      for (Process writer : writers) {
        assertThat(writer.inputReader(UTF_8).readLine()).isEqualTo(READY);
      }
      for (Process writer : writers) {
        writer.getOutputStream().close();
      }
      List<Receipt> receipts = new ArrayList<>();
      for (Process writer : writers) {
        writer.inputReader(UTF_8).lines().map(Receipt::parse).forEach(receipts::add);
        assertThat(writer.waitFor()).isZero();
      }
      receipts.sort(Comparator.comparingLong(Receipt::version));
      return receipts;
    } finally {
      writers.forEach(Process::destroyForcibly);
    }
  }
}
