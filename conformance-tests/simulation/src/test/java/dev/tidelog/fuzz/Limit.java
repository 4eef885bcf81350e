package dev.tidelog.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.error.TidelogException;
import java.util.Optional;

/** The limits that the manual states, each with an input of a given size. */
enum Limit {
  JSON_NESTING(500),
  SCHEMA_NESTING(100),
  INTERVAL_LENGTH(200),
  PREDICATE_LENGTH(4_000_000),
  PREDICATE_NESTING(64),
  POLICY_LENGTH(65_536);

  private final int size;

  Limit(int size) {
    this.size = size;
  }

  int size() {
    return size;
  }

  Optional<TidelogException> feed(int n) {
    return switch (this) {
      case JSON_NESTING ->
          feed(
              Target.COMMIT_LINES,
              "{\"commitInfo\":{\"x\":" + "[".repeat(n - 2) + "]".repeat(n - 2) + "}}");
      case SCHEMA_NESTING ->
          feed(Target.SCHEMA_TEXT, "a " + "array<".repeat(n - 1) + "int" + ">".repeat(n - 1));
      case INTERVAL_LENGTH -> feed(Target.INTERVAL, padded("1 day", n));
      case PREDICATE_LENGTH -> feed(Target.PREDICATE, "city = '" + "x".repeat(n - 9) + "'");
      case PREDICATE_NESTING -> feed(Target.PREDICATE, "(".repeat(n) + "ok" + ")".repeat(n));
      case POLICY_LENGTH -> feed(Target.POLICY_SQL, padded(Examples.POLICIES.get(0), n));
    };
  }

  private static Optional<TidelogException> feed(Target target, String input) {
    return target.feed(input.getBytes(UTF_8));
  }

  private static String padded(String text, int length) {
    return text + " ".repeat(length - text.length());
  }
}
