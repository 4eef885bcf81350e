package dev.tidelog.recovery;

import static dev.tidelog.fixture.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Maintenance;
import dev.tidelog.Table;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.fixture.LogNames;
import dev.tidelog.fixture.RawLog;
import dev.tidelog.history.VersionRange;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.zip.CRC32;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckAndRepairTest {
  private Site table;

  @BeforeEach
  void writeSevenVersions(@TempDir Path folder) {
    table = Site.at(folder.resolve("table")).create().append(1, 2, 3, 4, 5, 6, 7);
  }

  @Test
  void everyFindingComesInOnePassWithTheVersionsThatStillRead() throws IOException {
    Files.delete(table.log().commitFile(2));
    Files.writeString(table.log().commitFile(5), "{\"commitInfo\":{\"inCommitTi");
    Files.writeString(table.log().logFile("_last_checkpoint"), "{\"version\":4}");
    Files.delete(table.addedBy(7));

    CheckReport report = table.recovery().check(Depth.SIZE);

    assertThat(Site.errors(report.findings()))
        .containsExactly("COMMIT_MISSING@2", "HINT_BAD@4", "COMMIT_DAMAGED@5", "FILE_MISSING@7");
    assertThat(report.readableVersions())
        .containsExactly(new VersionRange(0, 1), new VersionRange(3, 4), new VersionRange(6, 6));
  }

  @Test
  void timestampsMustComeFirstRiseAndNotLieInTheFuture() throws IOException {
    Site other = table.sibling("other");
    other
        .log()
        .born(0, 5000, 5000, 6000, Duration.ofDays(1).toMillis())
        .commit(3, RawLog.remove("1.parquet"), RawLog.info(6000));

    assertThat(Site.errors(other.recovery().check(Depth.SIZE).findings()))
        .contains("TIME_NOT_RISING@2", "COMMIT_INFO_MISPLACED@3", "TIME_IN_FUTURE@4");
  }

  @Test
  void enablementPropertiesAreHeldAgainstTheLogAndACloneOnlyWarns() throws IOException {
    Site wrong = table.sibling("wrong");
    wrong
        .log()
        .commit(0, RawLog.info(), RawLog.LEGACY, RawLog.metadata(""))
        .commit(1, RawLog.info(10), RawLog.STAMPED, RawLog.metadata(RawLog.enabledAt(1, 11)));
    Site clone = table.sibling("clone");
    clone.log().commit(0, RawLog.info(0), RawLog.STAMPED, RawLog.metadata(RawLog.enabledAt(9, -5)));

    assertThat(Site.errors(wrong.recovery().check(Depth.SIZE).findings()))
        .containsExactly("ENABLEMENT_MISMATCH@1");
    assertThat(clone.recovery().check(Depth.SIZE).findings())
        .singleElement()
        .matches(finding -> !finding.isError());
  }

  @Test
  void theOldestCommitOfACleanedLogMustHaveItsTimestampToo() throws IOException {
    table.log().dropBefore(6);
    table.edit(6, text -> text.substring(text.indexOf('\n') + 1));

    assertThat(Site.errors(table.recovery().check(Depth.SIZE).findings()))
        .contains("COMMIT_INFO_MISPLACED@6");
  }

  @Test
  void timestampsMayHaveBeenTurnedOffAndOnInsideAHole() throws IOException {
    Site source = table.sibling("source");
    Site replica = table.sibling("replica");
    source
        .log()
        .commit(0, RawLog.info(), RawLog.LEGACY, RawLog.metadata(""))
        .commit(1, RawLog.info(10), RawLog.STAMPED, RawLog.metadata(RawLog.enabledAt(1, 10)));
    source.to(replica).copy();
    source
        .log()
        .commit(2, RawLog.info(), RawLog.metadata(""))
        .commit(3, RawLog.info(30), RawLog.metadata(RawLog.enabledAt(3, 30)))
        .commit(4, RawLog.info(40));
    source.change(Table::checkpoint).log().dropBefore(4);
    source.to(replica).copy();
    assertThat(Site.errors(replica.recovery().check(Depth.SIZE).findings())).isEmpty();

    source.log().commit(5, RawLog.info(), RawLog.metadata("")).commit(6, RawLog.info());
    source.change(Table::checkpoint).log().dropBefore(6);
    source.to(replica).copy();
    assertThat(Site.errors(replica.recovery().check(Depth.SIZE).findings())).isEmpty();
  }

  @Test
  void aLostFileIsAnErrorOnlyWhileTheLatestOrAPinnedVersionNeedsIt() throws IOException {
    Files.delete(table.delete(1).addedBy(1));
    assertThat(table.recovery().check(Depth.SIZE).isOk()).isTrue();

    table.change(open -> Maintenance.of(open).pin("audit", open.latest()));
    Files.delete(table.delete(2).addedBy(2));
    assertThat(Site.errors(table.recovery().check(Depth.SIZE).findings()))
        .containsExactly("FILE_MISSING@2");
  }

  @Test
  void repairRebuildsDerivedFilesAndKeepsWhatItReplaces() throws IOException {
    String rows = table.rowsAt(7);
    Files.copy(
        table.log().checkpointFile(3),
        table.log().checkpointFile(6),
        StandardCopyOption.REPLACE_EXISTING);
    Files.writeString(
        table.root().resolve(LogNames.checksumPath(1)), "{\"numFiles\":9,\"tableSizeBytes\":9}");
    table
        .log()
        .write(
            LogNames.prefix(4) + "." + LogNames.prefix(5) + ".compacted.json",
            RawLog.add("stranger.parquet"));
    Map<String, String> damaged = table.contents();

    RepairReport planned = table.recovery().dryRun().repair(Depth.SIZE);
    assertThat(table.contents()).isEqualTo(damaged);
    RepairReport report = table.recovery().repair(Depth.SIZE);

    assertThat(report.findings()).isEmpty();
    assertThat(report.repaired())
        .extracting(RepairReport.Repair::path)
        .hasSize(4)
        .isEqualTo(planned.repaired().stream().map(RepairReport.Repair::path).toList());
    assertThat(table.rowsAt(7)).isEqualTo(rows);
    assertThat(table.contents().values()).containsAll(damaged.values());
  }

  @Test
  void aSoundCheckpointIsNeverRebuiltFromACommitThatLostALine() throws IOException {
    Site healthy = table.plainCopy("healthy");
    table.edit(4, text -> text.lines().findFirst().orElseThrow() + "\n");

    RepairReport alone = table.recovery().repair(Depth.SIZE);

    assertThat(alone.repaired()).isEmpty();
    assertThat(Site.errors(alone.findings())).contains("COMMIT_EDITED@4");
    assertThat(table.recovery().repairFrom(healthy.root().toString(), Depth.SIZE).findings())
        .isEmpty();
  }

  @Test
  void aFileOfDeletionVectorsIsNotReplacedByOneInWhichAnyIsDamaged() throws IOException {
    String vector =
        ",'deletionVector':{'storageType':'u','pathOrInlineDv':'00000000000000000000','sizeInBytes':8,'cardinality':0,'offset':";
    byte[] bitmap = ByteBuffer.allocate(8).putInt(1681511376).putInt(0).array();
    CRC32 crc = new CRC32();
    crc.update(bitmap);
    ByteBuffer vectors = ByteBuffer.allocate(33).put((byte) 1);
    while (vectors.hasRemaining()) {
      vectors.putInt(bitmap.length).put(bitmap).putInt((int) crc.getValue());
    }
    String name = "deletion_vector_" + new UUID(0, 0) + ".bin";
    Site sound = table.sibling("sound");
    sound
        .log()
        .born(0)
        .commit(
            1,
            RawLog.info(1),
            RawLog.add("a.parquet", vector + "1}"),
            RawLog.add("b.parquet", vector + "17}"));
    Files.write(sound.root().resolve(name), vectors.array());
    Site damaged = sound.plainCopy("damaged");
    byte[] flipped = vectors.array().clone();
    flipped[25] ^= 1;
    Files.write(damaged.root().resolve(name), flipped);

    sound.recovery().repairFrom(damaged.root().toString(), Depth.CONTENT);
    assertThat(sound.root().resolve(name)).hasBinaryContent(vectors.array());

    damaged.recovery().repairFrom(sound.root().toString(), Depth.CONTENT);
    assertThat(damaged.root().resolve(name)).hasBinaryContent(vectors.array());
  }

  @Test
  void repairTakesNothingFromAForkAnEditedCopyOrAnotherTable() throws IOException {
    Site fork = table.plainCopy("fork").append(80, 90);
    fork.edit(2, text -> text.replace("WRITE", "EDITED"));
    Files.writeString(table.append(8, 9).log().commitFile(9), "");
    Map<String, String> before = table.contents();

    assertThat(
            Site.errors(
                table.recovery().repairFrom(fork.root().toString(), Depth.CONTENT).findings()))
        .containsExactly("COMMIT_DAMAGED@9");
    String stranger = table.sibling("stranger").create().root().toString();
    assertFails(
        ErrorCode.REPLICA_DIVERGED, () -> table.recovery().repairFrom(stranger, Depth.SIZE));

    assertThat(table.contents()).isEqualTo(before);
  }

  @Test
  void anAcceptedFixPassesTheCheckAndReachesTheReplica() throws IOException {
    Site replica = table.sibling("replica");
    table.to(replica).copy();
    table.edit(2, text -> text.lines().findFirst().orElseThrow() + "\n");

    List<Finding> accepted = table.recovery().accept(2).findings();
    assertThat(accepted)
        .singleElement()
        .matches(edit -> !edit.isError() && edit.version().getAsLong() == 2);
    table.to(replica).copy();

    assertThat(replica.rowsAt(7)).isEqualTo(table.rowsAt(7)).doesNotContain("-2");
    assertThat(table.to(replica).verify(Depth.CONTENT).findings()).isEqualTo(accepted);
    assertThat(replica.recovery().check(Depth.SIZE).toHtml()).contains("that was accepted");
    assertThat(table.to(replica).copy().filesCopied()).isZero();

    table.edit(2, text -> text.replace("WRITE", "AGAIN"));
    assertThat(Site.errors(table.recovery().check(Depth.SIZE).findings()))
        .containsExactly("COMMIT_EDITED@2");
  }

  @Test
  void withoutAHashChainTheCopyThatWasEditedLastGivesWay() throws IOException {
    Site original = table.sibling("original");
    original.log().bornWith(4);
    Site edited = original.plainCopy("edited");
    edited.edit(1, text -> text.replace("WRITE", "EDITED"));
    for (int version = 0; version < 4; version++) {
      original.log().touch(version, version);
      edited.log().touch(version, version == 1 ? 9000 : 5000);
    }

    assertThat(original.recovery().repairFrom(edited.root().toString(), Depth.SIZE).repaired())
        .isEmpty();
    edited.recovery().repairFrom(original.root().toString(), Depth.SIZE);

    assertThat(edited.log().commitFile(1)).hasSameBinaryContentAs(original.log().commitFile(1));
  }

  @Test
  void aCheckpointThatBlamesOneCommitDoesNotCostAGoodOneBeforeIt() throws IOException {
    Site damaged = table.sibling("damaged");
    damaged.log().bornWith(4);
    try (Table opened = damaged.open()) {
      opened.checkpoint();
    }
    Site edited = damaged.plainCopy("edited");
    byte[] good = Files.readAllBytes(damaged.log().commitFile(1));
    damaged.edit(2, text -> text.replaceAll("(?m)^\\{\"add\".*\\n", ""));
    edited.edit(1, text -> text.replace("WRITE", "EDITED"));
    for (int version = 0; version < 4; version++) {
      damaged.log().touch(version, version == 2 ? 9000 : version);
      edited.log().touch(version, version == 1 ? 9000 : version);
    }

    damaged.recovery().repairFrom(edited.root().toString(), Depth.SIZE);

    assertThat(damaged.log().commitFile(1)).hasBinaryContent(good);
    assertThat(damaged.log().commitFile(2)).hasSameBinaryContentAs(edited.log().commitFile(2));
  }

  @Test
  void aCommitCutAtAnyByteDiffersFromItsSourceUnlessOnlyItsLastLineFeedIsLost() throws IOException {
    Site original = table.sibling("original");
    original.log().bornWith(3);
    Site cut = original.plainCopy("cut");
    byte[] whole = Files.readAllBytes(cut.log().commitFile(1));

    for (int length = 0; length < whole.length; length++) {
      Files.write(cut.log().commitFile(1), Arrays.copyOf(whole, length));
      assertThat(original.to(cut).verify(Depth.LOG).isOk())
          .as("%d bytes", length)
          .isEqualTo(length == whole.length - 1);
    }
  }

  @Test
  void aTornCommitCannotBeAccepted() throws IOException {
    table.edit(2, text -> text.substring(0, 40));

    assertFails(ErrorCode.CORRUPT_LOG, () -> table.recovery().accept(2));
    assertFails(ErrorCode.VERSION_UNAVAILABLE, () -> table.recovery().accept(99));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aNewestCommitCutAtALineEndIsFoundAndFetchedAndNothingIsRebuiltFromIt(boolean hasChecksumFile)
      throws IOException {
    if (!hasChecksumFile) {
      Files.delete(table.root().resolve(LogNames.checksumPath(7)));
    }
    Site healthy = table.plainCopy("healthy");
    table.edit(7, text -> text.lines().findFirst().orElseThrow() + "\n");
    Map<String, String> cut = table.contents();

    RepairReport alone = table.recovery().repair(Depth.SIZE);

    assertThat(Site.errors(alone.findings())).containsExactly("COMMIT_EDITED@7");
    assertThat(alone.findings().get(0).message()).contains("1 of its 2 actions");
    assertThat(table.contents()).isEqualTo(cut);

    assertThat(table.recovery().repairFrom(healthy.root().toString(), Depth.SIZE).findings())
        .isEmpty();
    assertThat(table.rowsAt(7)).isEqualTo(healthy.rowsAt(7)).contains("-7");
  }

  @Test
  void aCutCommitStaysAFindingUnderLaterCommitsUntilItIsAccepted() throws IOException {
    table.edit(7, text -> text.lines().findFirst().orElseThrow() + "\n");
    table.append(8);

    List<Finding> findings = table.recovery().check(Depth.SIZE).findings();

    assertThat(Site.errors(findings)).containsExactly("COMMIT_EDITED@7");
    assertThat(findings.get(0).remedy()).contains("accept(7)").doesNotContain("repairFrom");
    assertThat(table.recovery().accept(7).isOk()).isTrue();
  }

  @Test
  void aTornChecksumFileIsNoReasonToTakeAnAlteredNewestCommit() throws IOException {
    Site altered = table.plainCopy("altered");
    Files.delete(altered.root().resolve(LogNames.checksumPath(7)));
    altered.edit(7, text -> text.replace("\"dataChange\":true", "\"dataChange\":false"));
    Files.setLastModifiedTime(altered.log().commitFile(7), FileTime.fromMillis(0));
    Files.writeString(table.root().resolve(LogNames.checksumPath(7)), "{\"tableSi");
    String healthy = Files.readString(table.log().commitFile(7));

    RepairReport report = table.recovery().repairFrom(altered.root().toString(), Depth.SIZE);

    assertThat(Site.errors(report.findings())).isEmpty();
    assertThat(table.log().commitFile(7)).hasContent(healthy);
  }
}
