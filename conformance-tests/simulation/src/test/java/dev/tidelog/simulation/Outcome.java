package dev.tidelog.simulation;

import java.util.Map;
import java.util.Optional;

/**
 * How one seed ended.
 *
 * @param fingerprint a hash of the trace: every store call and event, in order, with its time
 * @param counts how often each fault and each result came about
 */
record Outcome(
    long seed, Optional<Violation> violation, long fingerprint, Map<String, Long> counts) {

  /** The first invariant that a run broke. */
  record Violation(Invariant invariant, String detail) {}

  /** Returns what went wrong and how to see it again, or empty if nothing did. */
  Optional<String> failure() {
    return violation.map(
        broken ->
            "Seed %d broke %s: %s (replay it with -Dsimulation.replay=%d)"
                .formatted(seed, broken.invariant(), broken.detail(), seed));
  }
}
