package dev.tidelog.conformance;

import dev.tidelog.conformance.Outcome.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** How one implementation did on every vector. */
public record Scorecard(List<Outcome> outcomes) {
  /** Runs every vector beneath an empty scratch folder. */
  public static Scorecard of(Specification specification, Adapter adapter, Path scratch)
      throws IOException {
    List<Outcome> outcomes = new ArrayList<>();
    for (Vector vector : specification.vectors()) {
      outcomes.addAll(VectorRunner.run(vector, adapter, scratch));
    }
    return new Scorecard(List.copyOf(outcomes));
  }

  /** Returns the steps that failed. */
  public List<Outcome> failures() {
    return outcomes.stream().filter(outcome -> outcome.verdict() == Verdict.FAIL).toList();
  }

  /** Says in a few words how a rule's steps went, and names the vectors that failed. */
  public String summary(Rule rule) {
    List<Outcome> steps =
        outcomes.stream().filter(step -> step.rules().contains(rule.id())).toList();
    Set<Verdict> verdicts = steps.stream().map(Outcome::verdict).collect(Collectors.toSet());
    if (verdicts.contains(Verdict.FAIL)) {
      return steps.stream()
          .filter(step -> step.verdict() == Verdict.FAIL)
          .map(step -> "`" + step.vector() + "`")
          .distinct()
          .collect(Collectors.joining(", ", "fails ", ""));
    }
    if (verdicts.contains(Verdict.UNSUPPORTED)) {
      return verdicts.contains(Verdict.PASS) ? "passes what it supports" : "not supported";
    }
    return steps.isEmpty() ? "no vector" : "passes";
  }
}
