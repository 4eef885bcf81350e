package dev.tidelog.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.fixture.LogNames;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Applies every kind of single damage to every file of a replica. Set -Dseed to try others. */
class EveryDamageTest {
  private static final long SEED = Long.getLong("seed", 20251225);
  private static final int LATEST = 5;

  @TempDir static Path folder;
  private static Site source;
  private static List<List<String>> views;

  @BeforeAll
  static void writeTheSource() {
    source = Site.at(folder.resolve("source")).create().append(1, 2, 3).delete(2).append(4);
    views = viewsOf(source);
  }

  @Test
  void aHealthyCopyRaisesNothing() throws IOException {
    Site replica = source.plainCopy("healthy");

    assertThat(views).allSatisfy(view -> assertThat(view.get(0)).startsWith("["));
    assertThat(source.to(replica).verify(Depth.CONTENT).findings()).isEmpty();
    assertThat(replica.recovery().check(Depth.CONTENT).findings()).isEmpty();
    assertThat(replica.recovery().repairFrom(source.root().toString(), Depth.CONTENT).repaired())
        .isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void verifyFindsWhatAReaderWouldSeeAndRepairUndoesIt(Damage damage) throws IOException {
    SplittableRandom random = new SplittableRandom(SEED + damage.name().hashCode());
    List<Path> all = source.paths().stream().map(source.root()::resolve).toList();
    int visible = 0;
    for (String path : source.paths()) {
      Site replica = source.plainCopy(damage + "-" + source.paths().indexOf(path));
      damage.apply(
          replica.root().resolve(path),
          all.stream().filter(file -> !file.endsWith(path)).toList(),
          random);
      String what = path + " " + damage + " with seed " + SEED;

      VerifyReport report = source.to(replica).verify(Depth.CONTENT);
      List<List<String>> seen = viewsOf(replica);
      long shared = LATEST - report.lagVersions();
      boolean changed =
          !seen.subList(0, (int) shared + 1).equals(views.subList(0, (int) shared + 1));
      visible += changed ? 1 : 0;
      assertThat(changed && report.isOk()).as("%s goes unnoticed", what).isFalse();
      report
          .safeVersion()
          .ifPresent(
              safe ->
                  assertThat(seen.get((int) safe).get(0))
                      .as(what)
                      .isEqualTo(views.get((int) safe).get(0)));

      replica.recovery().repairFrom(source.root().toString(), Depth.CONTENT);
      // Nothing vouches for the newest commit, so only a resync may replace one that still parses.
      source.to(replica).withResync().copy();
      assertThat(Site.errors(source.to(replica).verify(Depth.CONTENT).findings()))
          .as(what)
          .isEmpty();
      assertThat(replica.rowsAt(LATEST)).as(what).isEqualTo(views.get(LATEST).get(0));
      if (!path.endsWith(LogNames.commitPath(LATEST))) {
        assertThat(replica.paths()).as(what).noneMatch(kept -> kept.startsWith("_tidelog/forks"));
      }
    }
    assertThat(visible).as("damage that a reader sees").isPositive();
  }

  private static List<List<String>> viewsOf(Site site) {
    return LongStream.rangeClosed(0, LATEST).mapToObj(site::viewAt).toList();
  }
}
