package dev.tidelog.cli.frame;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads KEY=VALUE arguments. */
public final class KeyValues {
  private KeyValues() {}

  /** The pairs in order; a later one replaces an earlier one. A value may hold = itself. */
  public static Map<String, String> parse(String what, List<String> arguments) {
    Map<String, String> pairs = new LinkedHashMap<>();
    for (String argument : arguments) {
      int equals = argument.indexOf('=');
      // The argument is not echoed: it may be a secret whose key was forgotten.
      if (equals < 0 || argument.substring(0, equals).isBlank()) {
        throw new UsageException(
            "Write each " + what + " as KEY=VALUE, with no space around the =.");
      }
      pairs.put(argument.substring(0, equals).strip(), argument.substring(equals + 1));
    }
    return pairs;
  }
}
