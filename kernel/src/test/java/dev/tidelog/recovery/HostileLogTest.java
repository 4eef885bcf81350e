package dev.tidelog.recovery;

import static dev.tidelog.fixture.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.fixture.RawLog;
import dev.tidelog.internal.io.LogPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A log must not be able to make a copy or a repair write or delete anywhere but among its table's
 * data.
 */
class HostileLogTest {
  @TempDir Path folder;
  private Site source;
  private Site replica;

  @BeforeEach
  void layOut() throws IOException {
    source = Site.at(folder.resolve("here/source"));
    replica = source.sibling("../there/replica");
    source.log().born(0);
    Files.writeString(source.root().resolve("data.parquet"), "d");
    Files.writeString(folder.resolve("here/secret"), "s");
    Files.createDirectories(folder.resolve("there"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "../secret",
        "%2E%2E/secret",
        "a/../../secret",
        "FOLDER/here/secret",
        "file://FOLDER/here/secret"
      })
  void aFileOutsideTheTableIsReportedAndNeverWritten(String path) throws IOException {
    source
        .log()
        .commit(
            1,
            RawLog.info(1),
            RawLog.add("data.parquet"),
            RawLog.add(path.replace("FOLDER", folder.toString())));

    CopyReport report = source.to(replica).withPrune().copy();
    replica.recovery().repairFrom(source.root().toString(), Depth.SIZE);

    assertThat(report.warnings())
        .extracting(Finding::code)
        .containsExactly(FindingCode.FILE_EXTERNAL);
    assertThat(Site.at(folder).paths())
        .filteredOn(file -> file.endsWith("secret"))
        .containsExactly("here/secret");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "_delta_log/00000000000000000009.json.x",
        "x/../_tidelog/replica.json",
        "_DELTA_LOG/a",
        "%5Ftidelog/a"
      })
  void aDataFileAmongTheTablesOwnRecordsIsRefused(String path) throws IOException {
    Site plain = source.plainCopy("plain");
    for (Site site : List.of(source, plain)) {
      site.log().commit(1, RawLog.info(1), RawLog.add(path));
    }
    Path bait = source.root().resolve(LogPaths.decode(path)).normalize();
    Files.createDirectories(bait.getParent());
    Files.writeString(bait, "x");

    assertFails(ErrorCode.UNSAFE_OPERATION, () -> source.to(replica).copy());
    RepairReport repair = plain.recovery().repairFrom(source.root().toString(), Depth.SIZE);

    assertThat(repair.repaired()).isEmpty();
    assertThat(Site.errors(repair.findings())).containsExactly("PATH_UNSAFE@1");
  }

  @Test
  void nothingIsWrittenOrPrunedThroughALinkInTheReplica() throws IOException {
    source.to(replica).copy();
    Path outside = Files.createDirectory(folder.resolve("outside"));
    Files.writeString(outside.resolve("old.parquet"), "o");
    Files.createSymbolicLink(replica.root().resolve("part=a"), outside);
    source.to(replica).withPrune().copy();
    Files.writeString(
        Files.createDirectory(source.root().resolve("part=a")).resolve("new.parquet"), "n");
    source.log().commit(1, RawLog.info(1), RawLog.add("part=a/new.parquet"));

    assertFails(ErrorCode.STORAGE_FAILURE, () -> source.to(replica).copy())
        .hasMessageContaining("link");

    assertThat(Site.at(outside).paths()).containsExactly("old.parquet");
    assertThat(replica.log().commitFile(1)).doesNotExist();
  }

  @Test
  void aLinkInPlaceOfAFileIsReplacedAndItsTargetLeftAlone() throws IOException {
    source.log().commit(1, RawLog.info(1), RawLog.add("data.parquet"));
    Site plain = source.plainCopy("plain");
    Path target = Files.writeString(folder.resolve("precious"), "precious");
    Files.delete(plain.root().resolve("data.parquet"));
    Files.createSymbolicLink(plain.root().resolve("data.parquet"), target);

    plain.recovery().repairFrom(source.root().toString(), Depth.SIZE);

    assertThat(target).hasContent("precious");
    assertThat(plain.root().resolve("data.parquet")).hasContent("d");
  }

  @Test
  void deletionVectorFilesTravelWithTheirCommitAndCannotEscapeByTheirPrefix() throws IOException {
    String vector =
        ",'deletionVector':{'storageType':'u','pathOrInlineDv':'%s00000000000000000000','offset':1,'sizeInBytes':1,'cardinality':1}";
    String name = "deletion_vector_" + new UUID(0, 0) + ".bin";
    Files.writeString(source.root().resolve(name), "0123456789");
    Files.writeString(folder.resolve("here").resolve(name), "0123456789");
    source
        .log()
        .commit(1, RawLog.info(1), RawLog.add("data.parquet", vector.replace("%s", "")))
        .commit(
            2,
            RawLog.info(2),
            RawLog.remove("data.parquet", vector.replace("%s", "")),
            RawLog.add("data.parquet", vector.replace("%s", "..")));

    source.to(replica).copy();

    assertThat(replica.root().resolve(name)).hasContent("0123456789");
    assertThat(folder.resolve("there").resolve(name)).doesNotExist();
  }
}
