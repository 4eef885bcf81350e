package dev.tidelog.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.Warehouse;
import dev.tidelog.filter.Filter;
import dev.tidelog.internal.io.MaterializedFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The clone's versions 1 and 2 name files of its parent, and its version 3 adds one of its own. */
class MaterializeTest {
  private Site parent;
  private Site clone;
  private Site replica;

  @BeforeEach
  void cloneATable(@TempDir Path folder) throws IOException {
    parent = Site.at(folder.resolve("the parent")).create().append(2, 3, 4);
    clone = parent.sibling("clone").create();
    replica = parent.sibling("replica");
    borrow(1, 1);
    borrow(2, 2);
    clone.append(10);
  }

  @Test
  void withoutItAReplicaIsNotCalledSafe() {
    assertThat(clone.to(replica).copy().warnings())
        .extracting(Finding::code)
        .containsOnly(FindingCode.FILE_EXTERNAL)
        .isNotEmpty();
    for (Depth depth : Depth.values()) {
      assertThat(clone.to(replica).verify(depth).findings())
          .filteredOn(Finding::isError)
          .extracting(Finding::code)
          .containsOnly(FindingCode.FILE_EXTERNAL)
          .isNotEmpty();
    }
    assertThat(clone.to(replica).verify(Depth.SIZE).safeVersion()).hasValue(0);
    assertThat(isOkByStatus()).isFalse();
    List<Finding> named = new ArrayList<>();
    assertThat(replica.recovery().promote(named::addAll)).isEqualTo(3);
    assertThat(named).extracting(Finding::code).containsExactly(FindingCode.FILE_EXTERNAL);
  }

  @Test
  void aReplicaOutlivesTheParentAndItsPromotionNamesOnlyItsOwnFiles() throws IOException {
    assertThat(clone.to(replica).withMaterialize().plan().filesCopied())
        .isEqualTo(clone.to(replica).withMaterialize().copy().filesCopied());
    assertThat(clone.to(replica).verify(Depth.CONTENT).findings()).isEmpty();
    assertThat(isOkByStatus()).isTrue();
    loseParent();
    assertThat(replica.ids()).containsExactly(2L, 3L, 10L);
    assertThat(replica.recovery().promote()).isEqualTo(4);
    assertThat(replica.recovery().promote()).isEqualTo(4);
    assertThat(replica.rowsAt(1)).contains("id=2");
    assertThat(replica.viewAt(4).get(2)).isEqualTo("[]");
    assertThat(replica.recovery().check(Depth.CONTENT).findings()).isEmpty();
    assertThat(withoutRecords(replica.vacuum()).ids()).containsExactly(2L, 3L, 10L);
  }

  @Test
  void aRestoreFromTheReplicaTakesItsCopiesAlongAndCanBeRunAgain() throws IOException {
    clone.to(replica).withMaterialize().copy();
    loseParent();
    Site restored = parent.sibling("restored");
    for (int run = 0; run < 2; run++) {
      assertThat(replica.to(restored).asOf(clone.clock().instant()).copy().version()).isEqualTo(4);
    }
    assertThat(withoutRecords(restored).ids()).containsExactly(2L, 3L, 10L);
  }

  @Test
  void aLevelReplicaCatchesUpAndLaterCopiesKeepToIt() throws IOException {
    clone.to(replica).copy();
    assertThat(clone.to(replica).withMaterialize().copy().filesCopied()).isEqualTo(2);
    borrow(3, 4);
    assertThat(clone.to(replica).copy().warnings()).isEmpty();
    Files.delete(replica.root().resolve(copies().get(0)));
    assertThat(clone.to(replica).verify(Depth.SIZE).isOk()).isFalse();
    assertThat(clone.to(replica).withMaterialize().copy().filesCopied()).isOne();
    loseParent();
    assertThat(replica.ids()).containsExactly(2L, 3L, 4L, 10L);
  }

  @Test
  void aPromotionThatDiedBeforeItsCommitIsFinishedByTheNext() throws IOException {
    clone.to(replica).withMaterialize().copy();
    replica.recovery().promote();
    replica.lose(4);
    loseParent();
    assertThat(replica.recovery().promote()).isEqualTo(4);
    assertThat(withoutRecords(replica).ids()).containsExactly(2L, 3L, 10L);
  }

  @Test
  void aDeletionVectorElsewhereMovesWithItsFile() throws IOException {
    parent
        .change(
            table ->
                table
                    .write()
                    .set(
                        Map.of(
                            "delta.enableDeletionVectors",
                            "true",
                            "delta.enableChangeDataFeed",
                            "false")))
        .delete(4);
    String vector =
        parent.paths().stream().filter(path -> path.endsWith(".bin")).findFirst().orElseThrow();
    clone.change(table -> table.write().set(Map.of("delta.enableDeletionVectors", "true")));
    borrow(5, 5);
    clone.edit(
        5,
        text ->
            text.replaceFirst(
                "\"storageType\":\"u\",\"pathOrInlineDv\":\"[^\"]+",
                "\"storageType\":\"p\",\"pathOrInlineDv\":\""
                    + parent.root().resolve(vector).toUri()));
    String rows = clone.rowsAt(5);
    assertThat(rows).contains("id=-4").doesNotContain("id=4");
    clone.to(replica).withMaterialize().copy();
    loseParent();
    replica.recovery().promote();
    Site moved = withoutRecords(replica);
    Files.move(replica.root(), replica.root().resolveSibling("away"));
    assertThat(moved.rowsAt(6)).isEqualTo(rows);
  }

  @Test
  void aCopyIsPrunedOnlyWithTheLogThatNamesIt() throws IOException {
    clone.to(replica).withMaterialize().copy();
    clone
        .change(table -> table.delete(Filter.eq("city", "Oslo")))
        .vacuum()
        .to(replica)
        .withPrune()
        .copy();
    replica.vacuum();
    assertThat(copies()).hasSize(2);
    clone
        .change(
            table ->
                table
                    .write()
                    .set(Map.of("delta.deletedFileRetentionDuration", "interval 1 minute")))
        .append(12, 14, 16)
        .log()
        .dropBefore(9);
    clone.to(replica).withPrune().copy();
    assertThat(copies()).hasSize(1);
    loseParent();
    assertThat(replica.ids()).containsExactly(3L, 12L, 14L, 16L);
  }

  @Test
  void noCommitArrivesWithoutItsFileAndNothingButATablesFileIsTaken() throws IOException {
    Path second = parent.addedBy(2);
    Files.writeString(second, "s".repeat((int) Files.size(second)));
    assertThatThrownBy(() -> clone.to(replica).withMaterialize().copy())
        .hasMessageContaining(second.getFileName().toString());
    assertThat(copies()).hasSize(1);
    assertThat(replica.ids()).containsExactly(2L);
  }

  /**
   * Gives the clone a commit with the add of one of its parent's, by absolute path and without a
   * checksum.
   */
  private void borrow(long from, long version) throws IOException {
    String add =
        Files.readAllLines(parent.log().commitFile(from)).stream()
            .filter(line -> line.startsWith("{\"add\""))
            .findFirst()
            .orElseThrow();
    clone.clock().set(clone.clock().instant().plusSeconds(60));
    Files.writeString(
        clone.log().commitFile(version),
        "{\"commitInfo\":{\"inCommitTimestamp\":"
            + clone.clock().millis()
            + "}}\n"
            + add.replace("\"path\":\"", "\"path\":\"" + parent.root().toUri())
                .replaceFirst("\"tags\":\\{[^}]*}", "\"tags\":{}")
            + "\n");
  }

  private void loseParent() throws IOException {
    Files.move(parent.root(), parent.root().resolveSibling("lost"));
  }

  private List<String> copies() throws IOException {
    return replica.paths().stream().filter(path -> path.startsWith("external-")).toList();
  }

  private boolean isOkByStatus() {
    return Warehouse.at(replica.root().toString(), replica.options()).status().isOk();
  }

  /** Returns the table as another engine sees it. */
  private static Site withoutRecords(Site table) throws IOException {
    Site plain = table.plainCopy("plain");
    Files.delete(plain.root().resolve(MaterializedFiles.RECORD.path()));
    return plain;
  }
}
