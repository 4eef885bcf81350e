package dev.tidelog.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.child.ChildJvm;
import dev.tidelog.recovery.Depth;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulationTest {
  private static final long SEEDS =
      Long.getLong("simulation.seeds", Boolean.getBoolean("thorough") ? 1000 : 200);

  @Test
  void everyInvariantHoldsThroughEveryKindOfFault() throws InterruptedException {
    Long replay = Long.getLong("simulation.replay");
    if (replay != null) {
      assertThat(Simulation.trace(replay, System.out::println).failure()).isEmpty();
      return;
    }

    Campaign campaign =
        Campaign.run(Long.getLong("simulation.first", 0), SEEDS, System.out::println);

    System.out.println(campaign.summary());
    assertThat(campaign.failures()).isEmpty();
    assertThat(campaign.counts())
        .as("what the runs must have been through")
        .containsKeys(
            "fault: crash",
            "fault: lost reply",
            "fault: failed write",
            "fault: partial write",
            "fault: delayed write",
            "fault: no space",
            "fault: stall",
            "fault: clock jump",
            "fault: scrambled mtimes",
            "log file cleaned up",
            "data file deleted",
            "partition files dropped",
            "timestamps turned on",
            "done: upsert",
            "done: upsertOnce",
            "done: merge",
            "done: update",
            "keyed: deletion vector",
            "keyed: followed another commit",
            "keyed: audited",
            "done: pin",
            "done: sink",
            "sink stopped",
            "done: restore",
            "done: copy",
            "done: failOver",
            "file pruned",
            "error: CONFLICT")
        .containsKeys(operatorEvents().toArray(String[]::new));
  }

  /** Each command that succeeded, and each slip, damage and outage. */
  private static List<String> operatorEvents() {
    List<String> events = new ArrayList<>();
    add(
        events,
        "operator: ",
        "create",
        "first append",
        "append",
        "delete",
        "compact",
        "vacuum",
        "cleanup",
        "maintain",
        "retain",
        "pin",
        "unpin",
        "restore",
        "adopt",
        "undo adoption",
        "seal times",
        "promote",
        "fail back",
        "drill ended",
        "fork refused",
        "fork set aside",
        "files pruned",
        "repair",
        "repair from",
        "accept",
        "recursive copy",
        "copy as of",
        "replica pin",
        "append-only judged",
        "damage mended",
        "manifests judged",
        "attest",
        "forks");
    add(events, "operator: copy with ", RecoveryCommands.Option.values());
    add(events, "operator: check ", Depth.values());
    add(events, "operator: verify ", Depth.values());
    add(
        events,
        "verdict: ",
        "check ok",
        "status known",
        "check not ok",
        "verify ok",
        "verify not ok",
        "against ok",
        "against not ok");
    add(events, "operator crashed: ", "copy", "repair", "maintain");
    add(events, "operator error: ", "STORAGE_FAILURE", "READ_ONLY_REPLICA");
    add(events, "slip: ", ForeignFiles.WrongFolder.values());
    add(events, "slip: create over ", ForeignFiles.WrongFolder.values());
    add(
        events,
        "slip: ",
        "copy from the replica",
        "copy from the old primary",
        "repair from the damaged site",
        "open handle on a replica",
        "older file inside a table",
        "table inside a table");
    add(events, "damage: ", Damage.values());
    add(events, "damage: ", "at the primary", "at the standby", "one file at both sites");
    add(
        events,
        "other engine: ",
        "create",
        "stamped commit",
        "unstamped commit",
        "append to a replica",
        "one file name on both forks",
        "log cleanup",
        "plain copy",
        "checkpoint protection");
    events.add("outage: log cleaned past the standby");
    add(events, "erased ", "at once", "after a fault");
    events.add("done: erase");
    return events;
  }

  @SafeVarargs
  private static <T> void add(List<String> events, String prefix, T... names) {
    for (T name : names) {
      events.add(prefix + name);
    }
  }

  @Test
  void oneSeedGivesTheSameTraceTwiceAndAnotherSeedDoesNot() throws InterruptedException {
    for (long seed : List.of(5L, 6L, 8L)) {
      assertThat(trace(seed))
          .hasSizeGreaterThan(200)
          .isEqualTo(trace(seed))
          .isNotEqualTo(trace(seed + 2));
    }
  }

  /** The order of the JDK's immutable sets and maps differs from one JVM to the next. */
  @Test
  void anotherJvmReplaysTheSameRuns(@TempDir Path folder) throws Exception {
    ChildJvm.Result other = ChildJvm.run(Campaign.class.getName(), List.of("0", "20"), folder);

    assertThat(other.output()).contains(Campaign.run(0, 20, System.out::println).summary());
  }

  private static List<String> trace(long seed) throws InterruptedException {
    List<String> events = new ArrayList<>();
    Simulation.trace(seed, events::add);
    return events;
  }
}
