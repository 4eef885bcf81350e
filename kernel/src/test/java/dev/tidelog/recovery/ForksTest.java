package dev.tidelog.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.Changes;
import dev.tidelog.Forks;
import dev.tidelog.Records;
import dev.tidelog.Table;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.filter.Filter;
import dev.tidelog.history.VersionRange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Both tables hold versions 0 and 1 when the standby is promoted. */
class ForksTest {
  private Site old;
  private Site standby;

  @BeforeEach
  void failOver(@TempDir Path folder) {
    old = Site.at(folder.resolve("old")).create().append(2);
    standby = old.sibling("standby");
    old.to(standby).copy();
    standby.recovery().promote();
  }

  @Test
  void aForkGivesTheRowsThatChangesGaveBeforeItWasSetAside() {
    old.append(667).delete(2).append(668).delete(667);
    List<Row> unsent;
    try (Table table = old.open()) {
      assertThat(Forks.of(table).list()).isEmpty();
      unsent = Changes.of(table).fromVersion(2).rows().toList();
    }
    standby.append(10, 11).to(old).withResync().copy();
    try (Table table = old.open()) {
      Forks.Tail fork = Forks.of(table).get(Forks.of(table).list().get(0).id());
      assertThat(fork.versions()).isEqualTo(new VersionRange(2, 5));
      assertThat(fork.setAsideAt()).contains(old.clock().instant());
      assertThat(fork.changes().toList()).hasSize(6).isEqualTo(unsent);
      assertThat(fork.changes(new VersionRange(3, 3)).toList()).isEqualTo(unsent.subList(2, 3));
      assertThatThrownBy(() -> fork.changes(new VersionRange(1, 3)))
          .hasMessageContaining("has the versions");
      assertThatThrownBy(() -> Forks.of(table).get("../..")).hasMessageContaining(fork.id());
    }
  }

  @Test
  void aForkKeepsItsColumnsAfterTheTableHasCleanedItsLogAndChangedThem() throws IOException {
    old.append(667);
    standby
        .append(10)
        .change(
            table ->
                table
                    .write()
                    .mergeSchema()
                    .append(Records.rows(List.of(new Wider(1, "Oslo", "x")))))
        .append(11, 12, 13)
        .to(old)
        .withResync()
        .copy();
    old.log().dropBefore(6);
    assertThat(rows()).containsExactly("insert 667 São 100% 2", "insert -667 São 100% 2");
    try (Table table = old.open();
        Rows rows = Forks.of(table).list().get(0).changes()) {
      assertThat(rows.schema().indexOf("note")).isNegative();
    }
  }

  @Test
  void aForkWithoutARecordTakesItsColumnsFromTheTable() throws IOException {
    old.append(666);
    standby.append(10, 11, 12, 13, 14).to(old).withResync().copy();
    Files.delete(
        old.root()
            .resolve(
                old.paths().stream()
                    .filter(path -> path.endsWith("fork.json"))
                    .findFirst()
                    .orElseThrow()));
    assertThat(rows()).containsExactly("insert 666 Oslo 2", "insert -666 Oslo 2");
    old.log().dropBefore(6);
    assertThat(rows()).containsExactly("insert 666 Oslo 2", "insert -666 Oslo 2");
  }

  @Test
  void rowsWhoseCommitsWereCleanedUpBeforeTheResyncShowAsInserted() throws IOException {
    old.append(666, 668, 670).log().dropBefore(3);
    standby.append(10).to(old).withResync().copy();
    assertThat(rows())
        .filteredOn(row -> !row.contains("-"))
        .containsExactlyInAnyOrder("insert 666 Oslo 3", "insert 668 Oslo 3", "insert 670 Oslo 4");
  }

  @Test
  void anOlderCheckpointThatOutlivedItsCommitsHidesNoRow() throws IOException {
    Path checkpoint =
        old.append(666)
            .change(Table::checkpoint)
            .root()
            .resolve("_delta_log/00000000000000000002.checkpoint.parquet");
    byte[] kept = Files.readAllBytes(checkpoint);
    old.append(668, 670).change(Table::checkpoint).append(672).log().dropBefore(4);
    Files.write(checkpoint, kept);
    standby.append(10).to(old).withResync().copy();
    assertThat(rows())
        .filteredOn(row -> !row.contains("-"))
        .containsExactlyInAnyOrder(
            "insert 666 Oslo 4", "insert 668 Oslo 4", "insert 670 Oslo 4", "insert 672 Oslo 5");
  }

  @Test
  void aSharedFileThatWasVacuumedCostsOnlyItsOwnRows() throws IOException {
    old.change(table -> table.delete(Filter.eq("city", "Oslo"))).append(667);
    standby.append(10).to(old).withResync().copy();
    assertThat(rows()).hasSize(4);
    Files.delete(old.addedBy(1));
    assertThat(rows()).containsExactly("insert 667 São 100% 3", "insert -667 São 100% 3");
  }

  @Test
  void aNewFileUnderTheNameOfAVacuumedOneIsNotTakenForIt() throws IOException {
    old.change(table -> table.delete(Filter.eq("city", "Oslo"))).append(667);
    standby.append(10, 12).to(old).withResync().copy();
    Files.writeString(old.addedBy(1), "another engine's file");
    assertThat(rows()).containsExactly("insert 667 São 100% 3", "insert -667 São 100% 3");
  }

  @Test
  void whatAnInterruptedResyncKeptTwiceIsListedOnce() throws IOException {
    old.append(666, 668);
    Path partial =
        Files.createDirectories(old.root().resolve("_tidelog/forks/20200101T000000Z-0/_delta_log"));
    Files.copy(old.log().commitFile(3), partial.resolve(old.log().commitFile(3).getFileName()));
    standby.append(10).to(old).withResync().copy();
    assertThat(rows()).hasSize(4);
  }

  record Wider(long id, String city, String note) {}

  private List<String> rows() {
    try (Table table = old.open()) {
      return Forks.of(table).list().stream()
          .flatMap(fork -> fork.changes().toList().stream())
          .map(
              row ->
                  Stream.of("_change_type", "id", "city", "_commit_version")
                      .map(name -> String.valueOf(row.get(name)))
                      .collect(Collectors.joining(" ")))
          .toList();
    }
  }
}
