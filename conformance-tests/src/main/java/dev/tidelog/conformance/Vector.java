package dev.tidelog.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;

/**
 * Some tables, and steps to take on them in order.
 *
 * @param name its path in the specification, such as {@code time/in-commit}
 * @param tables each table's files, by the table's name
 */
public record Vector(String name, JsonNode tables, List<Step> steps) {
  /** A question, an observation or a change to the files, with the rules that it tests. */
  public record Step(JsonNode json, List<String> rules) {}

  static Vector parse(String name, JsonNode json) {
    List<Step> steps = new ArrayList<>();
    for (JsonNode step : json.required("steps")) {
      steps.add(new Step(step, step.path("rules").valueStream().map(JsonNode::asText).toList()));
    }
    return new Vector(name, json.required("tables"), List.copyOf(steps));
  }

  @Override
  public String toString() {
    return name;
  }
}
