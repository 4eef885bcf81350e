package dev.tidelog.conformance;

import java.util.List;

/**
 * How one step of a vector went.
 *
 * @param detail for a failure, the step and what came of it
 */
public record Outcome(String vector, List<String> rules, Verdict verdict, String detail) {
  /** From best to worst. A rule has the worst verdict of its steps. */
  public enum Verdict {
    PASS,
    UNSUPPORTED,
    FAIL
  }
}
