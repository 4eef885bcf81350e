package dev.tidelog.bench;

import java.math.BigDecimal;

/** One row of the table: a ratio held against its target. */
record Result(String workload, String ours, String peer, double ratio, Bound bound, double target) {
  static final String HEADER =
      "| workload | Tidelog | compared with | ratio | target | verdict |\n|---|---|---|---|---|---|";

  /** Which side of the target is good. */
  enum Bound {
    AT_LEAST,
    AT_MOST
  }

  /** Compares times: the ratio is how many times faster Tidelog is than Kernel. */
  static Result speedUp(String workload, Samples ours, Samples kernel, double target) {
    ours.requireSameAnswer(kernel);
    return new Result(
        workload,
        ours.describe("ms"),
        "Kernel " + kernel.describe("ms"),
        kernel.median() / ours.median(),
        Bound.AT_LEAST,
        target);
  }

  /** Compares rates, of which more is better. */
  static Result rate(String workload, Samples ours, String peer, Samples theirs, double target) {
    return new Result(
        workload,
        ours.describe("/s"),
        peer + " " + theirs.describe("/s"),
        ours.median() / theirs.median(),
        Bound.AT_LEAST,
        target);
  }

  /** Compares costs, of which less is better. */
  static Result cost(
      String workload, Samples ours, String peer, Samples theirs, String unit, double target) {
    return new Result(
        workload,
        ours.describe(unit),
        peer + " " + theirs.describe(unit),
        ours.median() / theirs.median(),
        Bound.AT_MOST,
        target);
  }

  boolean isMet() {
    return bound == Bound.AT_LEAST ? ratio >= target : ratio <= target;
  }

  @Override
  public String toString() {
    return "| "
        + String.join(
            " | ",
            workload,
            ours,
            peer,
            Samples.number(ratio) + "×",
            (bound == Bound.AT_LEAST ? "≥ " : "≤ ")
                + BigDecimal.valueOf(target).stripTrailingZeros().toPlainString()
                + "×",
            isMet() ? "met" : "**missed**")
        + " |";
  }
}
