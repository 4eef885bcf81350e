package dev.tidelog.recovery;

import static dev.tidelog.fixture.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Maintenance;
import dev.tidelog.Replication;
import dev.tidelog.Table;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.fixture.LogNames;
import dev.tidelog.fixture.StoreSpy;
import dev.tidelog.history.VersionRange;
import dev.tidelog.storage.StoreProvider;
import dev.tidelog.work.StoreTask;
import dev.tidelog.work.TaskRunner;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CopyTest {
  private Site source;
  private Site replica;

  @BeforeEach
  void createTheSource(@TempDir Path folder) {
    source = Site.at(folder.resolve("source")).create();
    replica = source.sibling("replica");
  }

  @Test
  void copiesEveryFileByteForByteAndLeavesTheSourceAlone() throws IOException {
    Map<String, String> before = source.append(1, 2, 3).delete(2).contents();

    CopyReport planned = source.to(replica).plan();
    assertThat(replica.root()).doesNotExist();
    CopyReport report = source.to(replica).copy();

    assertThat(report).isEqualTo(planned);
    assertThat(source.contents()).isEqualTo(before);
    assertThat(replica.contents()).containsAllEntriesOf(before).hasSize(before.size() + 2);
  }

  @Test
  void aCopyThatFailsAtAnyFileLeavesAValidTableAndResumes() throws IOException {
    source.append(1, 2, 3).delete(2);
    for (String path : source.paths()) {
      Site target = source.sibling("replica-" + source.paths().indexOf(path));
      StoreSpy stores = new StoreSpy();
      stores.once(
          path.endsWith("_last_checkpoint") ? "replace" : "createIfAbsent",
          path,
          call -> {
            throw new IOException("the disk is full");
          });

      assertFails(
          ErrorCode.STORAGE_FAILURE,
          () -> source.to(target, source.options().withStores(stores)).copy());

      if (Files.exists(target.log().commitFile(0))) {
        assertThat(Site.errors(target.recovery().check(Depth.CONTENT).findings()))
            .as(path)
            .isEmpty();
      }
      source.to(target).copy();
      assertThat(target.contents()).as(path).containsAllEntriesOf(source.contents());
    }
  }

  @Test
  void aRunWithNothingNewCostsTheSameWhateverTheLengthOfTheLog() {
    List<Integer> costs = new ArrayList<>();
    for (long[] ids : List.of(new long[] {1, 2, 3, 4}, LongStream.range(5, 20).toArray())) {
      source.append(ids).to(replica).copy();
      StoreSpy stores = new StoreSpy();

      assertThat(source.to(replica, source.options().withStores(stores)).copy().filesCopied())
          .isZero();

      List<String> calls = stores.takeCalls();
      // The one write is of the recovery point.
      assertThat(calls).containsOnlyOnce("replace").doesNotContain("createIfAbsent", "delete");
      costs.add(calls.size());
    }
    assertThat(costs.get(1)).isEqualTo(costs.get(0)).isLessThan(16);
  }

  @Test
  void aPartialFileThatAnotherToolLeftIsCopiedAgain() throws IOException {
    Site half = source.append(1, 2).plainCopy("half");
    Files.write(half.addedBy(1), new byte[10]);
    Files.write(half.addedBy(2), new byte[(int) Files.size(half.addedBy(2))]);

    assertThat(source.to(half).copy().filesCopied()).isEqualTo(2);
    assertThat(half.rowsAt(2)).isEqualTo(source.rowsAt(2));
  }

  @Test
  void aRottenSourceFileStopsTheCopyBeforeItsVersion() throws IOException {
    Path rotten = source.append(1, 2, 3).addedBy(2);
    Damage.BIT_FLIPPED.apply(rotten, List.of(), new SplittableRandom(1));

    assertFails(ErrorCode.CORRUPT_DATA, () -> source.to(replica).copy())
        .hasMessageContaining(rotten.toString());

    assertThat(replica.recovery().check(Depth.CONTENT).readableVersions())
        .containsExactly(new VersionRange(0, 1));
    assertThat(source.to(replica).withDamagedFilesSkipped().copy().warnings())
        .extracting(Finding::code)
        .containsExactly(FindingCode.FILE_ALTERED);
    assertThat(replica.addedBy(2)).doesNotExist();
  }

  @Test
  void liveFilesOfCleanedCommitsComeFromTheSnapshotAndTheHoleIsRecorded() throws IOException {
    source.append(1).to(replica).copy();
    Instant inside = source.append(2, 3, 4, 5, 6, 7).times().get(4);
    source.log().dropBefore(6);

    assertThat(source.to(replica).copy().warnings())
        .extracting(Finding::code)
        .containsExactly(FindingCode.HISTORY_HOLE);

    CheckReport check = replica.recovery().check(Depth.CONTENT);
    assertThat(replica.rowsAt(7)).isEqualTo(source.rowsAt(7));
    assertThat(check.isOk()).isTrue();
    assertThat(check.readableVersions())
        .containsExactly(new VersionRange(0, 1), new VersionRange(6, 7));
    try (Table table = replica.open()) {
      assertFails(ErrorCode.VERSION_UNAVAILABLE, () -> table.asOf(inside));
    }
  }

  @Test
  void takesOverAPlainCopyThatTheSourceHasCleanedPast() throws IOException {
    Site plain = source.append(1).plainCopy("plain");
    source.append(2, 3, 4).log().dropBefore(3);

    source.to(plain).copy();

    assertThat(source.to(plain).verify(Depth.CONTENT).safeVersion()).hasValue(4);
  }

  @Test
  void aSourceThatIsCleanedAndVacuumedDuringTheCopyIsPlannedAgain() {
    source.append(1, 2).delete(1).append(3, 4, 5);
    StoreSpy stores = new StoreSpy();
    stores.once(
        "replace",
        "replica.json",
        call -> {
          source.vacuum().log().dropBefore(6);
          return call.run();
        });

    source.to(replica, source.options().withStores(stores)).copy();

    assertThat(replica.rowsAt(6)).isEqualTo(source.rowsAt(6)).startsWith("[");
  }

  @Test
  void pruneFollowsCleanupAndVacuumButKeepsWhatTheSourceHasMerelyLost() throws IOException {
    source.append(1, 2).delete(1).append(3).to(replica).copy();
    Path vacuumed = replica.addedBy(1);
    Path lost = replica.addedBy(2);
    Files.writeString(replica.root().resolve("notes.txt"), "mine");
    Files.delete(source.vacuum().addedBy(2));
    source.log().dropBefore(3);

    List<String> planned = source.to(replica).withPrune().plan().pruned();
    assertThat(vacuumed).exists();
    assertThat(source.to(replica).withPrune().copy().pruned()).isEqualTo(planned);

    assertThat(List.of(vacuumed, replica.log().commitFile(2))).noneMatch(Files::exists);
    assertThat(List.of(lost, replica.root().resolve("notes.txt"))).allMatch(Files::exists);
    assertThat(replica.recovery().check(Depth.CONTENT).isOk()).isTrue();
  }

  @Test
  void aPruneThatDiesBetweenTheFilesAndTheirCommitsLeavesAReplicaThatVerifies() throws IOException {
    source.append(1).delete(1).append(3, 4, 5, 6).to(replica).copy();
    source.log().dropBefore(6);
    StoreSpy stores = new StoreSpy();
    stores.once(
        "delete",
        LogNames.commitPath(0),
        call -> {
          throw new IOException("the network is down");
        });
    assertFails(
        ErrorCode.STORAGE_FAILURE,
        () -> source.to(replica, source.options().withStores(stores)).withPrune().copy());

    assertThat(source.paths()).anyMatch(path -> path.contains("cdc-"));
    assertThat(replica.paths()).noneMatch(path -> path.contains("cdc-"));
    assertThat(Site.errors(source.to(replica).verify(Depth.SIZE).findings())).isEmpty();
  }

  @Test
  void pruneKeepsAPinnedVersionThatAnotherEngineHasDeletedAtTheSource() throws IOException {
    source.append(1).change(table -> Maintenance.of(table).pin("audit", table.atVersion(1)));
    source.delete(1).append(2).to(replica).copy();
    String pinned = source.rowsAt(1);
    Files.delete(source.addedBy(1));
    source.log().dropBefore(3);

    source.to(replica).withPrune().copy();

    assertThat(replica.rowsAt(1)).isEqualTo(pinned);
  }

  @Test
  void followKeepsUpThroughAnOutage() {
    StoreSpy stores = new StoreSpy();
    CopyReport last =
        source
            .to(replica, source.options().withStores(stores))
            .follow(
                Duration.ofMillis(1),
                pass -> {
                  stores.once(
                      "createIfAbsent",
                      LogNames.commitPath(pass.version() + 1),
                      call -> {
                        throw new IOException("no route to the store");
                      });
                  source.append(pass.version() + 1);
                  return pass.version() < 2;
                });

    assertThat(last.version()).isEqualTo(2);
    assertThat(replica.rowsAt(2)).isEqualTo(source.rowsAt(2));
  }

  @Test
  void tasksSurviveTheTripToAnotherProcess() {
    AtomicInteger shipped = new AtomicInteger();
    Replication replication = source.append(1, 2, 3).to(replica).withRunner(cluster(shipped));

    replication.copy();
    int forTheCopy = shipped.get();

    assertThat(replication.verify(Depth.CONTENT).safeVersion()).hasValue(3);
    assertThat(forTheCopy).isPositive().isLessThan(shipped.get());
  }

  static TaskRunner cluster(AtomicInteger shipped) {
    return new TaskRunner() {
      @Override
      public <R extends Serializable> List<R> run(
          List<? extends StoreTask<R>> tasks, StoreProvider stores) {
        shipped.addAndGet(tasks.size());
        return tasks.stream().map(task -> runElsewhere(task, stores)).toList();
      }
    };
  }

  @SuppressWarnings({"unchecked", "BanSerializableRead"}) // It reads back what it has just written.
  private static <R extends Serializable> R runElsewhere(StoreTask<R> task, StoreProvider stores) {
    ByteArrayOutputStream wire = new ByteArrayOutputStream();
    try {
      new ObjectOutputStream(wire).writeObject(task);
      return ((StoreTask<R>)
              new ObjectInputStream(new ByteArrayInputStream(wire.toByteArray())).readObject())
          .run(stores);
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }

  @Test
  void manyFilesArriveBetweenLocalDisksAsThroughARunnerWithProgressForEach() throws IOException {
    commitFiles(150);
    Site other = source.sibling("other");
    List<CopyProgress> heard = new ArrayList<>();

    CopyReport report = source.to(replica).withProgress(heard::add).copy();

    assertThat(source.to(other).withRunner(cluster(new AtomicInteger())).copy()).isEqualTo(report);
    assertThat(replica.contents()).containsAllEntriesOf(source.contents());
    assertThat(replica.paths()).isEqualTo(other.paths());
    assertThat(heard.stream().filter(step -> step.version() < 1).map(CopyProgress::filesCopied))
        .containsSubsequence(LongStream.rangeClosed(1, 150).boxed().toList());
  }

  @Test
  void aListenerThatFailsLeavesNoTemporaryFileAndNoCommitWithoutItsFiles() throws IOException {
    commitFiles(150);
    // The batch fills up, and so is sent, while the commit after that one is being read.
    commitFiles(900);
    AtomicInteger failures = new AtomicInteger();
    Consumer<CopyProgress> failing =
        step -> {
          if (step.filesCopied() == 1 && failures.getAndIncrement() == 0) {
            throw new TidelogException(ErrorCode.CORRUPT_LOG, "Another table is damaged.");
          }
        };

    assertFails(ErrorCode.CORRUPT_LOG, () -> source.to(replica).withProgress(failing).copy());

    assertThat(replica.paths()).noneMatch(path -> path.endsWith(".tmp"));
    assertThat(replica.rowsAt(1)).isEqualTo(source.rowsAt(1));
    assertThat(Site.errors(replica.recovery().check(Depth.SIZE).findings())).isEmpty();
  }

  private void commitFiles(int count) {
    List<Site.Visit> visits =
        LongStream.range(0, count).mapToObj(id -> new Site.Visit(id, "city " + id)).toList();
    source.change(table -> table.append(visits));
  }
}
