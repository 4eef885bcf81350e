package dev.tidelog.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.Maintenance;
import dev.tidelog.Replication;
import dev.tidelog.fixture.LogNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplicaDefenceTest {
  private static final Duration WINDOW = Duration.ofDays(30);

  private Site source;
  private Site replica;

  @BeforeEach
  void aTableAndItsReplica(@TempDir Path dir) {
    source = Site.at(dir.resolve("source")).create().append(1, 2, 3, 4);
    replica = source.sibling("replica");
    source.to(replica).copy();
  }

  private void pass(Duration time) {
    source.clock().set(source.clock().instant().plus(time));
  }

  /** Drops the first row's file and the log before version 6. */
  private void wipeThePast() {
    source.delete(1).append(5);
    source.to(replica).copy();
    pass(Duration.ofDays(40));
    source.vacuum().change(table -> Maintenance.of(table).cleanup());
    assertThat(source.rowsAt(1)).isEqualTo("VERSION_UNAVAILABLE");
  }

  @Test
  void whatTheSourceRemovedStaysForTheWindowFromWhenItWasFirstMissed() {
    List<String> view = source.viewAt(1);
    wipeThePast();
    pass(Duration.ofDays(100));
    Replication windowed = source.to(replica).withPruneAfter(WINDOW);
    assertThat(windowed.copy().pruned()).isEmpty();
    pass(WINDOW.minusMillis(1));
    assertThat(windowed.copy().pruned()).isEmpty();
    assertThat(replica.viewAt(1)).isEqualTo(view);
    pass(Duration.ofMillis(1));
    List<String> planned = windowed.plan().pruned();
    assertThat(windowed.copy().pruned())
        .isEqualTo(planned)
        .anyMatch(path -> path.startsWith("city="))
        .contains(LogNames.FOLDER + "/" + LogNames.prefix(1) + ".json");
    assertThat(source.to(replica).verify(Depth.CONTENT).isOk()).isTrue();
    assertThat(source.to(replica).withPrune().plan().pruned()).isEmpty();
  }

  @Test
  void aLostRecordStartsTheWindowAgain() throws IOException {
    wipeThePast();
    Replication windowed = source.to(replica).withPruneAfter(WINDOW);
    windowed.copy();
    Files.writeString(replica.root().resolve("_tidelog/removed.json"), "{torn");
    pass(WINDOW);
    assertThat(windowed.copy().pruned()).isEmpty();
  }

  @Test
  void aPinOnTheReplicaAloneOutlivesPruningMaintenanceAndAPinOfItsNameAtTheSource() {
    String rows = source.rowsAt(1);
    replica.change(table -> Maintenance.of(table).pin("audit", table.atVersion(1)));
    source
        .change(table -> Maintenance.of(table).pin("audit", table.latest()))
        .change(table -> Maintenance.of(table).unpin("audit"));
    wipeThePast();
    source.to(replica).withPrune().copy();
    replica.change(table -> Maintenance.of(table).maintain());
    replica.recovery().promote();
    replica.change(table -> Maintenance.of(table).maintain());
    replica.change(
        table -> assertThat(Maintenance.of(table).atPin("audit").version()).isEqualTo(1));
    assertThat(replica.rowsAt(1)).isEqualTo(rows);
    replica
        .change(table -> Maintenance.of(table).unpin("audit"))
        .change(table -> Maintenance.of(table).maintain());
    assertThat(replica.rowsAt(1)).isEqualTo("VERSION_UNAVAILABLE");
  }

  @Test
  void anAppendOnlyReplicaTakesNoEditWhateverTheOptions() throws IOException {
    source.to(replica).withAppendOnly().copy();
    source.edit(1, text -> text.replace("WRITE", "WROTE"));
    source.recovery().accept(1);
    Map<String, String> before = replica.contents();
    for (Replication attempt : List.of(source.to(replica), source.to(replica).withResync())) {
      assertThatThrownBy(attempt::copy).hasMessageContainingAll("append-only", "version 1");
    }
    assertThatThrownBy(source.to(replica).withPrune()::copy)
        .hasMessageContainingAll("append-only", "withPruneAfter");
    assertThat(replica.contents()).isEqualTo(before);
  }

  @Test
  void aRepairOfItAddsWhatIsMissingAndReplacesNothing() throws IOException {
    source.to(replica).withAppendOnly().copy();
    Files.delete(replica.addedBy(2));
    Files.writeString(replica.addedBy(1), "rot");
    RepairReport report = replica.recovery().repairFrom(source.root().toString(), Depth.CONTENT);
    assertThat(replica.addedBy(2)).exists();
    assertThat(replica.addedBy(1)).hasContent("rot");
    assertThat(Site.errors(report.findings()))
        .singleElement()
        .asString()
        .startsWith("FILE_ALTERED");
    replica.recovery().promote();
    assertThat(replica.recovery().repairFrom(source.root().toString(), Depth.CONTENT).findings())
        .isEmpty();
  }
}
