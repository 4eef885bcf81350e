package dev.tidelog.cli.housekeeping;

import dev.tidelog.Maintenance;
import dev.tidelog.Table;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import dev.tidelog.cli.text.Text;
import dev.tidelog.cli.text.Units;
import dev.tidelog.history.CommitTime;
import dev.tidelog.housekeeping.Freshness;
import java.time.Duration;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "freshness",
    description = "Say how long ago the data last changed, and exit 1 if that is too long.",
    footer = "tidelog freshness trips --max-age 2h")
final class FreshnessCommand extends TableCommand {
  @Option(
      names = "--max-age",
      required = true,
      paramLabel = "DURATION",
      description = "The greatest age that counts as fresh.")
  private Duration maxAge = Duration.ZERO;

  @Override
  protected Exit run(Session session) {
    try (Table table = session.open(location)) {
      Freshness freshness = Maintenance.of(table).freshness();
      Optional<CommitTime> last = freshness.lastChange();
      session.report(
          json ->
              json.put("fresh", freshness.isWithin(maxAge))
                  .put("version", last.map(CommitTime::version).orElse(null))
                  .put(
                      "timestampMillis",
                      last.map(time -> time.timestamp().toEpochMilli()).orElse(null))
                  .put(
                      "timestampSource",
                      last.map(time -> time.timestampSource().toString()).orElse(null))
                  .put("ageMillis", freshness.age().toMillis())
                  .put("ageIsLowerBound", freshness.certainty() == Freshness.Certainty.AT_LEAST),
          text -> text.line(verdict(freshness) + ": " + detail(freshness, text)));
      return freshness.isWithin(maxAge) ? Exit.DONE : Exit.NO;
    }
  }

  private String verdict(Freshness freshness) {
    if (freshness.isWithin(maxAge)) {
      return "Fresh";
    }
    return freshness.age().compareTo(maxAge) > 0 ? "Stale" : "Not known to be fresh";
  }

  private static String detail(Freshness freshness, Text text) {
    boolean isExact = freshness.certainty() == Freshness.Certainty.EXACT;
    return "the data last changed "
        + (isExact ? "" : "at least ")
        + Units.duration(freshness.age())
        + " ago, in "
        + freshness
            .lastChange()
            .map(
                time ->
                    "version "
                        + time.version()
                        + (isExact ? " at " : ", which has the doubtful time ")
                        + text.time(time.timestamp())
                        + " ("
                        + time.timestampSource()
                        + ").")
            .orElse("a commit that has left the log.");
  }
}
