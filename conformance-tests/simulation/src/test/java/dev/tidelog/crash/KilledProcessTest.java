package dev.tidelog.crash;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Recovery;
import dev.tidelog.Replication;
import dev.tidelog.Snapshot;
import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.child.ChildJvm;
import dev.tidelog.crash.Journal.Receipt;
import dev.tidelog.crash.Victim.Role;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.Finding;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sends SIGKILL to real processes at work on a real folder. */
class KilledProcessTest {
  private static final int ROUNDS =
      Integer.getInteger("crash.rounds", Boolean.getBoolean("thorough") ? 12 : 3);
  private static final int ROUNDS_ON_ONE_TABLE = 12;
  private static final int BACKLOG = 40;
  private static final int KILLED_BY_SIGNAL_9 = 137;

  @TempDir Path folder;
  private final SplittableRandom random = new SplittableRandom(9);
  private final List<Receipt> receipts = new ArrayList<>();
  private String table;
  private String replica;

  @Test
  void aKilledWriterCopyOrCleanupLeavesSoundTablesWithAllThatWasAcknowledged() throws Exception {
    Map<Role, Integer> kills = new TreeMap<>();
    int killed = 0;
    for (int round = 0; killed < ROUNDS; round++) {
      assertThat(round).as("rounds needed for " + killed + " kills").isLessThan(2 * ROUNDS + 12);
      if (round % ROUNDS_ON_ONE_TABLE == 0) {
        table = folder.resolve("table" + round).toString();
        replica = folder.resolve("replica" + round).toString();
        receipts.clear();
        Journal.create(table);
      }
      Role role = List.of(Role.values()).get(round % Role.values().length);
      if (role == Role.COPY) {
        writeBacklog();
      }
      if (kill(role)) {
        killed++;
        kills.merge(role, 1, Integer::sum);
      }
      checkTable();
      if (role == Role.COPY) {
        checkReplica();
      }
    }
    System.out.println("Killed at work: " + kills);
  }

  /** Returns false if the process had finished before the signal came. */
  private boolean kill(Role role) throws IOException, InterruptedException {
    Process victim =
        ChildJvm.command(Victim.class.getName(), List.of(role.name(), table, replica))
            .redirectErrorStream(true)
            .start();
    List<String> lines = new ArrayList<>();
    try (BufferedReader output = victim.inputReader(UTF_8)) {
      int changesLeft = random.nextInt(1, role == Role.COPY ? 120 : 60);
      for (String line = output.readLine(); line != null; line = output.readLine()) {
        lines.add(line);
        if (line.equals(Victim.CHANGING) && --changesLeft == 0) {
          LockSupport.parkNanos(random.nextInt(1_000_000));
          // Through the handle, which leaves the pipe open for the receipts still in it.
          victim.toHandle().destroyForcibly();
        }
      }
      boolean finished = lines.contains(Victim.FINISHED);
      assertThat(victim.waitFor() == KILLED_BY_SIGNAL_9 || finished)
          .as(String.join("\n", lines))
          .isTrue();
      lines.stream()
          .filter(line -> line.startsWith("committed "))
          .map(Receipt::parse)
          .forEach(receipts::add);
      return !finished;
    } finally {
      victim.destroyForcibly();
    }
  }

  private void writeBacklog() {
    try (Journal journal = new Journal(table, TableOptions.defaults())) {
      long last = journal.lastEntry();
      LongStream.rangeClosed(last + 1, last + BACKLOG)
          .mapToObj(journal::write)
          .forEach(receipts::add);
    }
  }

  private void checkTable() {
    requireSound(table);
    try (Journal journal = new Journal(table, TableOptions.defaults())) {
      long acknowledged = receipts.isEmpty() ? 0 : receipts.get(receipts.size() - 1).entry();
      long last = journal.lastEntry();
      assertThat(last).isBetween(acknowledged, acknowledged + 1);
      assertThat(Journal.contentsOf(journal.table().latest()))
          .isEqualTo(Journal.contentsAfter(last));
      receipts.stream()
          .filter(receipt -> receipt.entry() >= last - Journal.HOURS_KEPT)
          .forEach(receipt -> requireHonoured(receipt, journal.table()));
    }
  }

  private void checkReplica() {
    if (Files.exists(Path.of(replica, "_delta_log", "%020d.json".formatted(0)))) {
      requireSound(replica);
      try (Table copy = Table.open(replica)) {
        long reached = copy.latest().version();
        receipts.stream()
            .filter(
                receipt ->
                    receipt.version() <= reached && receipt.version() > reached - Journal.SLOTS)
            .forEach(receipt -> requireHonoured(receipt, copy));
      }
    }
    Replication replication = Replication.between(table, replica);
    replication.copy();
    assertThat(replication.verify(Depth.CONTENT).findings()).noneMatch(Finding::isError);
  }

  private static void requireSound(String location) {
    assertThat(Recovery.at(location).check(Depth.CONTENT).findings()).noneMatch(Finding::isError);
  }

  private static void requireHonoured(Receipt receipt, Table in) {
    Snapshot snapshot = in.asOf(receipt.time());
    assertThat(snapshot.version()).isEqualTo(receipt.version());
    assertThat(Journal.contentsOf(snapshot)).isEqualTo(Journal.contentsAfter(receipt.entry()));
  }
}
