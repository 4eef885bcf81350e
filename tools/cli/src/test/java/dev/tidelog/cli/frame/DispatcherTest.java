package dev.tidelog.cli.frame;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.cli.Cli;
import dev.tidelog.cli.text.EscapingStream;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

class DispatcherTest {
  @Command(name = "probe", description = "Reports what it was given.")
  static final class Probe extends Subcommand {
    @Option(names = "--at")
    String at = "now";

    @Option(names = "--age")
    Duration age = Duration.ZERO;

    @Option(names = "--items")
    int items;

    @Option(names = "--fail-after-items")
    boolean failAfterItems;

    @Option(names = "--log")
    String log;

    @Option(names = "--write")
    boolean write;

    @Override
    protected Exit run(Session session) {
      if (write) {
        session.requirePlausibleNow();
      }
      if (log != null) {
        LoggerFactory.getLogger(Probe.class).warn("saw {}", log);
      }
      Instant time = session.time("--at", at);
      Iterable<Integer> numbers = () -> IntStream.range(0, items).boxed().iterator();
      session.report(
          json -> {
            json.put("at", time.toString()).put("age", age.toString()).put("items", numbers);
            if (failAfterItems) {
              throw new TidelogException(ErrorCode.CORRUPT_LOG, "torn");
            }
          },
          text -> text.line(text.time(time)));
      return items > 0 ? Exit.NO : Exit.DONE;
    }
  }

  private static final List<CommandGroup> GROUPS =
      List.of(new CommandGroup("Tests", List.of(Probe.class)));

  private static Cli.Run run(String... arguments) {
    return Cli.capture(
        new byte[0],
        Set.of(),
        terminal -> new Dispatcher(GROUPS, terminal).run(List.of(arguments)));
  }

  @ParameterizedTest
  @CsvSource({
    "2025-06-01, 2025-05-31T22:00:00Z",
    "2025-06-01 02:00, 2025-06-01T00:00:00Z",
    "2025-06-01T02, 2025-06-01T00:00:00Z",
    "20250601T000000Z, 2025-06-01T00:00:00Z",
    "2025-06-01T05:30:00+05:30, 2025-06-01T00:00:00Z",
    "2025-06-01 05:30:00 +0530, 2025-06-01T00:00:00Z",
    "2025-06-01T00:00:00.000999123456Z, 2025-06-01T00:00:00.000999123Z",
    "1748736000000, 2025-06-01T00:00:00Z",
    "today, 2025-06-01T22:00:00Z",
    "yesterday 9:00, 2025-06-01T07:00:00Z",
    "last Tuesday at 09:00, 2025-05-27T07:00:00Z",
    "last monday, 2025-05-25T22:00:00Z",
    "2025-06-01 09:00 Asia/Tokyo, 2025-06-01T00:00:00Z",
    "today 09:00 America/New_York, 2025-06-01T13:00:00Z",
    "3h ago, 2025-06-01T21:00:00Z",
    "2 days ago, 2025-05-31T00:00:00Z"
  })
  void timesAreReadInTheZoneUnlessTheyHaveAnOffset(String text, String expected) {
    Cli.Run run =
        run("probe", "--json", "--at", text, "--zone", "Europe/Oslo", "--now", "2025-06-02T00:00Z");
    assertThat(run.at("at")).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "1748736000, 3, ambiguous",
    "20250601, 3, ambiguous",
    "1748736000000000, 3, ambiguous",
    "2025-10-26 02:30, 3, +02:00 or +01:00",
    "2025-03-30 02:30, 3, skipped",
    "01/02/2025, 2, is not a time",
    "2025-06-01 09:00 Europe/Olso, 2, Did you mean 'Europe/Oslo'?",
    "2025-06-01 09:00 CST, 2, is not a time",
    "last week, 2, is not a time",
    "2025-02-30, 2, is not a time",
    "1 month ago, 2, no fixed length"
  })
  void doubtfulTimesAreNeverGuessed(String text, int status, String reason) {
    Cli.Run run = run("probe", "--at", text, "--zone", "Europe/Oslo");
    assertThat(run.status()).isEqualTo(status);
    assertThat(run.err()).contains(reason).doesNotContain("\tat ");
  }

  @ParameterizedTest
  @CsvSource({
    "90s, PT1M30S",
    "1h30m, PT1H30M",
    "7d, PT168H",
    "INTERVAL 2 weeks 1 hour, PT337H",
    "0.5 seconds, PT0.5S"
  })
  void durationsTakeShortAndDeltaForms(String text, String expected) {
    assertThat(run("probe", "--json", "--age", text).at("age")).isEqualTo(expected);
  }

  @Test
  void aFarFutureClockNeedsForceOnlyToWrite() {
    assertThat(run("probe", "--now", "2999-01-01").status()).isZero();
    assertThat(run("probe", "--now", "2999-01-01", "--write").err()).contains("--force");
    assertThat(run("probe", "--now", "2999-01-01", "--write", "--force").status()).isZero();
  }

  @Test
  void anEarlyFailureReplacesTheDocument() {
    assertThat(run("--json", "probe", "--items", "5", "--fail-after-items").out())
        .isEqualTo("{\"error\":{\"code\":\"CORRUPT_LOG\",\"message\":\"torn\"}}\n");
  }

  @Test
  void aLateFailureStillLeavesOneDocument() {
    Cli.Run run = run("probe", "--json", "--items", "100000", "--fail-after-items");
    assertThat(run.status()).isEqualTo(3);
    assertThat(run.at("error/code")).isEqualTo("CORRUPT_LOG");
  }

  @Test
  void aClosedPipeIsQuietAndKeepsTheVerdict() {
    OutputStream closed =
        new OutputStream() {
          @Override
          public void write(int octet) throws IOException {
            throw new IOException("Broken pipe");
          }
        };
    Cli.Run run =
        Cli.capture(
            new byte[0],
            Set.of(),
            real ->
                new Dispatcher(
                        GROUPS, new Terminal(real.in(), closed, real.err(), Set.of(), real.clock()))
                    .run(List.of("probe", "--items", "1")));
    assertThat(run).isEqualTo(new Cli.Run(1, "", ""));
  }

  @Test
  void theLibrarysWarningsReachStandardErrorEscapedAndWithoutSecrets() {
    assertThat(run("probe", "--log", "\033[2J\ns3a://me:hunter2@b").err())
        .isEqualTo("warning: saw \\u001b[2J\\ns3a://***@b\n");
  }

  @Test
  void aLoggedTraceIsEscapedToo() {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    new IOException("\033[2J token=hunter2").printStackTrace(new EscapingStream(err));
    assertThat(err.toString(StandardCharsets.UTF_8))
        .contains("\\u001b[2J token=***")
        .doesNotContain("\033", "hunter2");
  }

  @Test
  void aMistypedCommandGetsASuggestion() {
    Cli.Run run = run("porbe");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("Did you mean probe?");
  }

  @Test
  void helpAndCompletionNameTheCommandsAndOptions() {
    assertThat(run("--help").out()).contains("probe         Reports what it was given.");
    assertThat(run("help", "probe").out()).contains("Usage: tidelog probe", "--age", "--zone");
    assertThat(run("completion").out()).contains("probe", "--age");
  }
}
