package dev.tidelog.internal.retention;

import static dev.tidelog.internal.retention.PartitionedLog.by;
import static dev.tidelog.internal.retention.PartitionedLog.column;
import static dev.tidelog.internal.retention.PartitionedLog.file;
import static dev.tidelog.internal.retention.PartitionedLog.generated;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.internal.action.AddFile;
import dev.tidelog.retention.Granularity;
import dev.tidelog.retention.RetentionPolicy;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Seeded properties of every zone that the JDK has, with runs and boundaries at clock changes. */
class EveryZoneTest {
  private static final long SEED = Long.getLong("tidelog.seed", 1);
  private static final int CHANGES_PER_ZONE = Integer.getInteger("tidelog.changesPerZone", 3);
  private static final Instant FROM = Instant.parse("1980-01-01T00:00:00Z");
  private static final Instant UNTIL = Instant.parse("2035-01-01T00:00:00Z");

  private static final PartitionedLog TEXT = by(column("p string"));
  private static final PartitionedLog DATE = by(column("p date"));
  private static final PartitionedLog TIMESTAMP = by(column("p timestamp"));
  private static final PartitionedLog GENERATED = by(generated("p date", "CAST(at AS DATE)"));

  private final Random dice = new Random(SEED);

  private record Run(RetentionPolicy policy, ZoneId zone, Instant now, Instant boundary) {
    ChronoUnit unit() {
      return ChronoUnit.valueOf(policy.granularity() + "S");
    }

    Predicate<AddFile> drops(PartitionedLog table) {
      RetentionPlan plan = table.plan(policy, now);
      return file -> {
        int before = plan.expired().size();
        plan.consider(file);
        return plan.expired().size() > before;
      };
    }

    /** Labels a row as a writer in the policy's zone would. */
    String label(Instant row) {
      String hour = row.atZone(zone).toLocalDateTime().toString().replace('T', '-');
      return switch (policy.granularity()) {
        case HOUR -> hour.substring(0, 13);
        case DAY -> hour.substring(0, 10);
        case MONTH -> hour.substring(0, 7);
        case YEAR -> hour.substring(0, 4);
      };
    }
  }

  @ParameterizedTest
  @EnumSource
  void theBoundaryIsBetweenCountAndOneMorePeriodsBack(Granularity granularity) {
    for (Run run : runs(granularity)) {
      int count = run.policy().count();
      if (granularity == Granularity.HOUR) {
        assertThat(Duration.between(run.boundary(), run.now()).toHours())
            .as("%s", run)
            .isEqualTo(count);
      } else {
        // Measured on the calendar, where a zone may even have skipped a whole day.
        LocalDate countBack = run.now().atZone(run.zone()).toLocalDate().minus(count, run.unit());
        LocalDate lastGone = run.boundary().minusNanos(1).atZone(run.zone()).toLocalDate();
        LocalDate firstKept = run.boundary().atZone(run.zone()).toLocalDate();
        assertThat(lastGone).as("%s", run).isBefore(countBack);
        assertThat(firstKept).as("%s", run).isAfter(countBack.minus(1, run.unit()));
        assertThat(run.label(run.boundary().minusNanos(1)))
            .as("%s", run)
            .isNotEqualTo(run.label(run.boundary()));
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void noRowAtOrAfterTheBoundaryIsDropped(Granularity granularity) {
    for (Run run : runs(granularity)) {
      Predicate<AddFile> text = run.drops(TEXT);
      Predicate<AddFile> date = run.drops(DATE);
      Predicate<AddFile> timestamp = run.drops(TIMESTAMP);
      Predicate<AddFile> generated = run.drops(GENERATED);
      for (int reach : new int[] {1, 3_600, 3 * 3_600, 30 * 3_600}) {
        Instant row = run.boundary().plusSeconds(dice.nextInt(reach));
        LocalDateTime elsewhere =
            LocalDateTime.ofInstant(row, ZoneOffset.ofHours(dice.nextInt(27) - 12));
        String elsewhereDay = elsewhere.toLocalDate().toString();
        assertThat(
                List.of(
                    text.test(file(run.label(row), null)),
                    date.test(file(LocalDate.ofInstant(row, run.zone()).toString(), null)),
                    timestamp.test(file(row.toString(), null)),
                    timestamp.test(file(elsewhere.toString(), null)),
                    generated.test(file(elsewhereDay, row)),
                    generated.test(file(elsewhereDay, null))))
            .as("%s, row at %s", run, row)
            .containsOnly(false);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void snappingKeepsAtMostOneMoreDayOrPartition(Granularity granularity) {
    for (Run run : runs(granularity)) {
      Instant dayEarlier = run.boundary().minus(Duration.ofDays(1));
      Instant old =
          granularity == Granularity.HOUR ? run.boundary().minusSeconds(3_600) : dayEarlier;
      assertThat(
              List.of(
                  run.drops(TIMESTAMP).test(file(old.toString(), null)),
                  run.drops(GENERATED)
                      .test(file(dayEarlier.toString().substring(0, 10), dayEarlier))))
          .as("%s", run)
          .containsOnly(true);
    }
  }

  @ParameterizedTest
  @EnumSource
  void theLabelBeforeTheBoundaryGoesUnlessTheClocksShowItAgain(Granularity granularity) {
    for (Run run : runs(granularity)) {
      String label = run.label(run.boundary().minusNanos(1));
      boolean shownAgain =
          IntStream.range(0, 32)
              .mapToObj(quarter -> run.label(run.boundary().plusSeconds(quarter * 900L + 1)))
              .anyMatch(label::equals);
      assertThat(run.drops(TEXT).test(file(label, null))).as("%s", run).isEqualTo(!shownAgain);
    }
  }

  private List<Run> runs(Granularity granularity) {
    List<Run> runs = new ArrayList<>();
    for (String id : new TreeSet<>(ZoneId.getAvailableZoneIds())) {
      if (id.startsWith("SystemV/")) {
        continue;
      }
      ZoneId zone = ZoneId.of(id);
      for (Instant change : someChanges(zone)) {
        RetentionPolicy policy =
            RetentionPolicy.keep(1 + dice.nextInt(40), granularity).inZone(zone);
        Instant near = change.plusSeconds(dice.nextInt(4 * 3_600) - 2 * 3_600);
        Instant later =
            near.atZone(zone)
                .plus(policy.count(), ChronoUnit.valueOf(granularity + "S"))
                .toInstant();
        runs.add(new Run(policy, zone, near, policy.boundary(near)));
        runs.add(new Run(policy, zone, later, policy.boundary(later)));
      }
    }
    return runs;
  }

  /** Returns a sample of a zone's clock changes, or one moment for a zone that has none. */
  private List<Instant> someChanges(ZoneId zone) {
    List<Instant> changes = new ArrayList<>(List.of(UNTIL));
    for (ZoneOffsetTransition change = zone.getRules().nextTransition(FROM);
        change != null && change.getInstant().isBefore(UNTIL);
        change = zone.getRules().nextTransition(change.getInstant())) {
      changes.add(change.getInstant());
    }
    Collections.shuffle(changes, dice);
    return changes.subList(0, Math.min(changes.size(), CHANGES_PER_ZONE));
  }
}
