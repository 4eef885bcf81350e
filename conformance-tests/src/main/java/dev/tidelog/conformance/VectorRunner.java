package dev.tidelog.conformance;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidelog.conformance.Outcome.Verdict;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Lays a vector's tables out on disk, takes its steps, and judges each reply. */
public final class VectorRunner {
  /** The kind of error that any refusal satisfies. */
  public static final String ANY_REFUSAL = "refused";

  private static final String DEFAULT_TABLE = "table";

  private final Adapter adapter;
  private final Map<String, TableFiles> tables = new HashMap<>();

  private VectorRunner(Adapter adapter) {
    this.adapter = adapter;
  }

  /** Runs a vector beneath a scratch folder, and returns an outcome for each step. */
  public static List<Outcome> run(Vector vector, Adapter adapter, Path scratch) throws IOException {
    VectorRunner runner = new VectorRunner(adapter);
    for (Map.Entry<String, JsonNode> table : vector.tables().properties()) {
      Path root = scratch.resolve(vector.name()).resolve(table.getKey());
      runner.tables.put(table.getKey(), new TableFiles(root, table.getValue()));
    }
    List<Outcome> outcomes = new ArrayList<>();
    boolean supported = true;
    for (Vector.Step step : vector.steps()) {
      // Later steps may rest on one that was not taken, so they say nothing either.
      Reply reply = supported ? runner.take(step.json()) : new Reply.Unsupported();
      Verdict verdict = judge(step.json(), reply);
      supported = verdict != Verdict.UNSUPPORTED;
      String detail = verdict == Verdict.FAIL ? step.json() + " gave " + reply : "";
      outcomes.add(new Outcome(vector.name(), step.rules(), verdict, detail));
    }
    return outcomes;
  }

  private Reply take(JsonNode step) throws IOException {
    TableFiles table = table(step.path("on").asText(DEFAULT_TABLE));
    if (step.has("do")) {
      table.change(step);
      return Reply.of(null);
    }
    if (step.has("see")) {
      try {
        return table.see(step);
      } catch (NoSuchFileException e) {
        return new Reply.Crash("It did not write " + e.getFile());
      }
    }
    ObjectNode question = step.deepCopy();
    question.remove(List.of("rules", "answer", "error", "on"));
    question.put("table", table.root().toString());
    if (step.has("source")) {
      question.put("source", table(step.get("source").asText()).root().toString());
    }
    try {
      return adapter.ask(question);
    } catch (RuntimeException e) {
      return new Reply.Crash(e + " at " + Stream.of(e.getStackTrace()).limit(3).toList());
    }
  }

  private TableFiles table(String name) {
    return requireNonNull(tables.get(name), () -> "The vector has no table " + name);
  }

  private static Verdict judge(JsonNode step, Reply reply) {
    String error = step.path("error").asText();
    boolean passes;
    if (reply instanceof Reply.Refusal refusal) {
      passes = error.equals(ANY_REFUSAL) || error.equals(refusal.kind());
    } else if (reply instanceof Reply.Answer answer) {
      passes =
          error.isEmpty()
              && (!step.has("answer")
                  || step.get("answer").equals(VectorRunner::compare, answer.value()));
    } else {
      return reply instanceof Reply.Unsupported ? Verdict.UNSUPPORTED : Verdict.FAIL;
    }
    return passes ? Verdict.PASS : Verdict.FAIL;
  }

  /** Numbers are equal by value, whichever Java class holds them. */
  private static int compare(JsonNode expected, JsonNode actual) {
    if (expected.isNumber() && actual.isNumber()) {
      return expected.decimalValue().compareTo(actual.decimalValue());
    }
    return expected.equals(actual) ? 0 : 1;
  }
}
