package dev.tidelog.recovery;

import static dev.tidelog.fixture.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Replication;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.fixture.StoreSpy;
import dev.tidelog.fixture.TableFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A mistyped path must cost nobody a file. */
class WrongFolderTest {
  private Site source;
  private Site folder;

  @BeforeEach
  void createTheSource(@TempDir Path parent) {
    source = Site.at(parent.resolve("source")).create().append(1, 2);
    folder = source.sibling("reports");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2023/budget.parquet", "notes.txt", "_k=1/a", "inner/_delta_log/x"})
  void noTableIsMadeOverForeignFilesOrAnotherTable(String path) throws IOException {
    new TableFolder(folder.root()).put(TableFolder.ANCIENT, path);
    Map<String, String> before = folder.contents();

    assertFails(ErrorCode.UNSAFE_OPERATION, folder::create).hasMessageContaining("reports");
    assertFails(
        ErrorCode.UNSAFE_OPERATION, () -> source.to(folder).withResync().withPrune().copy());
    assertFails(
        ErrorCode.NOT_A_TABLE,
        () -> folder.recovery().repairFrom(source.root().toString(), Depth.SIZE));

    assertThat(folder.contents()).isEqualTo(before);
  }

  @Test
  void aFirstWriteThatCrashedIsRepeatedAndItsFilesOutliveEveryVacuum() throws IOException {
    Path leftover = folder.root().resolve("city=Oslo/part-" + new UUID(1, 2) + ".parquet");
    Files.createDirectories(leftover.getParent());
    Files.writeString(leftover, "half a file");

    folder.create().append(1);
    folder.clock().set(Files.getLastModifiedTime(leftover).toInstant().plus(Duration.ofDays(99)));

    assertThat(folder.vacuum().ids()).containsExactly(1L);
    assertThat(leftover).exists();
  }

  @Test
  void aFirstCopyGoesOnFromDataThatAnotherToolDelivered() throws IOException {
    Path early = folder.root().resolve(source.root().relativize(source.addedBy(1)));
    Files.createDirectories(early.getParent());
    Files.copy(source.addedBy(1), early);

    source.to(folder).copy();

    assertThat(folder.ids()).containsExactly(1L, 2L);
  }

  @Test
  void pruneLeavesWhatNoLogOfTheTableEverNamed() throws IOException {
    source.to(folder).copy();
    String[] foreign = {"export.parquet", "city=Oslo/part-" + new UUID(1, 2) + ".parquet"};
    new TableFolder(folder.root()).put(TableFolder.ANCIENT, foreign);
    String removed = source.root().relativize(source.addedBy(1)).toString();

    CopyReport report = source.delete(1).vacuum().to(folder).withPrune().copy();

    assertThat(report.pruned()).containsExactly(removed);
    assertThat(folder.paths()).contains(foreign);
  }

  @Test
  void pruneTakesAFileAlongWithTheLastCommitThatNamesIt() throws IOException {
    Path removed = source.root().relativize(source.addedBy(1));
    source.delete(1).to(folder).copy();
    // By the next checkpoint the tombstone has expired, and the source has still not vacuumed.
    source.clock().set(source.clock().instant().plus(Duration.ofDays(30)));
    source.append(4, 5, 6).to(folder).copy();
    source.log().dropBefore(6);

    source.to(folder).withPrune().copy();

    assertThat(folder.root().resolve(removed)).doesNotExist();
    assertThat(source.to(folder).verify(Depth.CONTENT).findings()).isEmpty();
  }

  @Test
  void followWaitsForASourceThatIsBrieflyGone() {
    Path away = source.root().resolveSibling("away");
    StoreSpy stores = new StoreSpy();
    Replication replication = source.to(folder, source.options().withStores(stores));

    replication.follow(
        Duration.ofMillis(1),
        pass -> {
          if (pass.version() == 2) {
            source.append(3);
            assertThat(source.root().toFile().renameTo(away.toFile())).isTrue();
            // The pass that starts after the next finds it again.
            stores.once(
                "stat",
                "replica.json",
                first -> {
                  stores.once(
                      "stat",
                      "replica.json",
                      second -> {
                        Files.move(away, source.root());
                        return second.run();
                      });
                  return first.run();
                });
          }
          return pass.version() < 3;
        });

    assertThat(folder.ids()).containsExactly(1L, 2L, 3L);
  }
}
