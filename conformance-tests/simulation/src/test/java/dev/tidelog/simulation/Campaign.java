package dev.tidelog.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * A range of seeds, and what happened in them.
 *
 * @param fingerprint a hash of all their traces
 */
public record Campaign(
    long seeds, List<String> failures, Map<String, Long> counts, long fingerprint) {
  private static final int MAX_FAILURES = 200;

  static Campaign run(long first, long count, Consumer<String> onFailure)
      throws InterruptedException {
    List<String> failures = new ArrayList<>();
    Map<String, Long> counts = new TreeMap<>();
    long fingerprint = 0;
    long ran = 0;
    while (ran < count && failures.size() < MAX_FAILURES) {
      Outcome outcome = Simulation.run(first + ran++);
      outcome.counts().forEach((event, times) -> counts.merge(event, times, Long::sum));
      outcome.failure().ifPresent(onFailure.andThen(failures::add));
      fingerprint = 31 * fingerprint + outcome.fingerprint();
    }
    return new Campaign(ran, failures, counts, fingerprint);
  }

  String summary() {
    StringBuilder text = new StringBuilder();
    counts.forEach((event, times) -> text.append("%10d %s%n".formatted(times, event)));
    return text
        + "%d seeds, %d failed, fingerprint %016x".formatted(seeds, failures.size(), fingerprint);
  }

  /**
   * Takes pairs of a first seed and a number of seeds, or one seed whose trace is to be printed.
   */
  public static void main(String[] args) throws InterruptedException {
    if (args.length == 1) {
      Simulation.trace(Long.parseLong(args[0]), System.out::println);
    }
    boolean failed = false;
    for (int i = 0; i + 1 < args.length; i += 2) {
      Campaign campaign =
          run(Long.parseLong(args[i]), Long.parseLong(args[i + 1]), System.out::println);
      System.out.println(campaign.summary());
      failed |= !campaign.failures().isEmpty();
    }
    System.exit(failed ? 1 : 0);
  }
}
