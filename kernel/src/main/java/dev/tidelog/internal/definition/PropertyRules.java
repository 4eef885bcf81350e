package dev.tidelog.internal.definition;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.rows.Constraint;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** Which properties a user may set, and to what. Delta's keys are matched in any letter case. */
public final class PropertyRules {
  static final String FEATURE_PREFIX = "delta.feature.";

  private static final int MAX_KEY_LENGTH = 1000;
  private static final int MAX_VALUE_LENGTH = 1 << 20;

  /** The starts of the properties that Tidelog keeps by itself. */
  private static final List<String> MANAGED = List.of("tidelog.pin", "tidelog.sealed");

  private PropertyRules() {}

  /** Returns a property as it is stored, or fails. */
  static Map.Entry<String, String> check(String key, String value) {
    if (key.isBlank()
        || !key.equals(key.strip())
        || key.length() > MAX_KEY_LENGTH
        || value.length() > MAX_VALUE_LENGTH) {
      throw Refusals.invalid(
          "The property %s is malformed. Give a name of 1 to %s characters with no blanks around it, and a value of at most %s.",
          Refusals.quote(key), MAX_KEY_LENGTH, MAX_VALUE_LENGTH);
    }
    requireUnmanaged(key);
    if (!startsWith(key, "delta.")) {
      return Map.entry(key, value);
    } else if (Constraint.isConstraint(key)
        && key.length() > TableProperties.CONSTRAINT_PREFIX.length()) {
      return Map.entry(key.toLowerCase(Locale.ROOT), value);
    }
    DeltaProperty known =
        DeltaProperty.named(key)
            .orElseThrow(
                () ->
                    Refusals.invalid(
                        "Delta has no property %s; the closest is %s. Correct it, or use a name that does not start with 'delta.'.",
                        Refusals.quote(key), closest(key)));
    if (known.treatment() == DeltaProperty.Treatment.REFUSED
        && !value.isBlank()
        && !value.equalsIgnoreCase("false")) {
      throw new TidelogException(
          ErrorCode.UNSUPPORTED_FEATURE,
          "Tidelog cannot honour the property " + key + ". Set it with an engine that does.");
    }
    return Map.entry(known.key(), known.values().check(known.key(), value.strip()));
  }

  public static void requireRemovable(String key) {
    requireUnmanaged(key);
    if (startsWith(key, FEATURE_PREFIX)) {
      throw Refusals.invalid(
          "%s is part of the protocol, and not a stored property. Use ALTER TABLE with DROP FEATURE.",
          key);
    }
  }

  public static boolean isSameKey(String a, String b) {
    return startsWith(a, "delta.") ? a.equalsIgnoreCase(b) : a.equals(b);
  }

  private static void requireUnmanaged(String key) {
    if (MANAGED.stream().anyMatch(prefix -> startsWith(key, prefix))
        || DeltaProperty.named(key)
            .filter(known -> known.treatment() == DeltaProperty.Treatment.MANAGED)
            .isPresent()) {
      throw Refusals.invalid(
          "The property %s is kept by the table itself, and a wrong value would falsify its history or lose data. %s",
          key,
          startsWith(key, "tidelog.pin")
              ? "Use Maintenance.pin and Maintenance.unpin."
              : "Leave it as it is.");
    }
  }

  private static String closest(String key) {
    String lower = key.toLowerCase(Locale.ROOT);
    return Collections.max(
        DeltaProperty.ALL.stream().map(DeltaProperty::key).toList(),
        Comparator.comparingLong(
            known -> sharedTriples(lower, known.toLowerCase(Locale.ROOT)) * 100 - known.length()));
  }

  private static long sharedTriples(String a, String b) {
    return IntStream.rangeClosed(0, b.length() - 3)
        .filter(i -> a.contains(b.substring(i, i + 3)))
        .count();
  }

  private static boolean startsWith(String key, String prefix) {
    return key.regionMatches(true, 0, prefix, 0, prefix.length());
  }
}
