package dev.tidelog.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** What an implementation made of a question. */
public sealed interface Reply {
  /** It answered, or did what it was asked. */
  record Answer(JsonNode value) implements Reply {}

  /** It refused, with one of the kinds of error that the vectors name. */
  record Refusal(String kind, String message) implements Reply {}

  /** It broke down, which no step accepts. */
  record Crash(String message) implements Reply {}

  /** It has no such operation. */
  record Unsupported() implements Reply {}

  /** Returns an answer of a number, string, boolean, list, map or null. */
  static Reply of(@Nullable Object value) {
    return new Answer(Specification.JSON.valueToTree(value));
  }
}
