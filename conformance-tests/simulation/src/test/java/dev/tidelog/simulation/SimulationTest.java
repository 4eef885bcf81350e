package dev.tidelog.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.child.ChildJvm;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulationTest {
  private static final long SEEDS =
      Long.getLong("simulation.seeds", Boolean.getBoolean("thorough") ? 1500 : 120);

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
            "done: pin",
            "done: restore",
            "done: copy",
            "done: failOver",
            "file pruned",
            "error: CONFLICT");
  }

  @Test
  void oneSeedGivesTheSameTraceTwiceAndAnotherSeedDoesNot() throws InterruptedException {
    assertThat(trace(5)).hasSizeGreaterThan(200).isEqualTo(trace(5)).isNotEqualTo(trace(6));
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
