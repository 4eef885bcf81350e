package dev.tidelog.internal.definition;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.Protocol;
import dev.tidelog.internal.action.TableFeature;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.expression.Refusals;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Properties as a user gave them, checked and sorted into those to store and features to support.
 */
public record PropertyEdit(Map<String, String> stored, Set<TableFeature> features) {
  public static PropertyEdit of(Map<String, String> given) {
    Map<String, String> stored = new TreeMap<>();
    Set<TableFeature> features = EnumSet.noneOf(TableFeature.class);
    new TreeMap<>(given)
        .forEach(
            (key, value) -> {
              String lower = key.toLowerCase(Locale.ROOT);
              if (lower.startsWith(PropertyRules.FEATURE_PREFIX)) {
                features.add(feature(key, value));
              } else if (lower.equals("delta.minreaderversion")) {
                if (version(key, value, Protocol.FEATURE_READER_VERSION) == 2) {
                  features.add(TableFeature.COLUMN_MAPPING);
                }
              } else if (lower.equals("delta.minwriterversion")) {
                Protocol legacy =
                    new Protocol(
                        1,
                        version(key, value, Protocol.FEATURE_WRITER_VERSION),
                        List.of(),
                        List.of());
                Arrays.stream(TableFeature.values())
                    .filter(legacy::supports)
                    .forEach(features::add);
              } else {
                Map.Entry<String, String> property = PropertyRules.check(key, value);
                if (stored.put(property.getKey(), property.getValue()) != null) {
                  throw Refusals.invalid(
                      "The property %s is given twice. Give it once.", property.getKey());
                }
              }
            });
    if (!stored.getOrDefault(TableProperties.COLUMN_MAPPING_MODE, "none").equals("none")) {
      features.add(TableFeature.COLUMN_MAPPING);
    }
    if (Boolean.parseBoolean(stored.get(TableProperties.ROW_TRACKING))) {
      features.add(TableFeature.ROW_TRACKING);
    }
    return new PropertyEdit(stored, features);
  }

  public TargetTable applyTo(TargetTable table) {
    Map<String, String> properties = new HashMap<>(table.metadata().configuration());
    properties
        .keySet()
        .removeIf(
            old -> stored.keySet().stream().anyMatch(key -> PropertyRules.isSameKey(old, key)));
    properties.putAll(stored);
    Protocol protocol = table.protocol();
    for (TableFeature feature : features) {
      protocol = protocol.with(feature);
    }
    return new TargetTable(protocol, table.metadata(), table.clustering())
        .with(table.metadata().withConfiguration(properties));
  }

  private static TableFeature feature(String key, String value) {
    String name = key.substring(PropertyRules.FEATURE_PREFIX.length());
    if (!value.strip().matches("(?i)supported|enabled")) {
      throw Refusals.invalid(
          "The property %s cannot be %s. Set it to 'supported'.", key, Refusals.quote(value));
    }
    Set<TableFeature> refused =
        EnumSet.of(
            TableFeature.ICEBERG_COMPAT_V1,
            TableFeature.ICEBERG_COMPAT_V2,
            TableFeature.CHECKPOINT_PROTECTION,
            TableFeature.CLUSTERING);
    return TableFeature.named(name)
        .filter(feature -> !refused.contains(feature))
        .orElseThrow(
            () ->
                new TidelogException(
                    ErrorCode.UNSUPPORTED_FEATURE,
                    "Tidelog cannot add the table feature "
                        + name
                        + " by a property. Check its name, or use another engine."));
  }

  private static int version(String key, String value, int highest) {
    if (!value.strip().matches("[1-" + highest + "]")) {
      throw Refusals.invalid(
          "The property %s cannot be %s. Give a version from 1 to %s.",
          key, Refusals.quote(value), highest);
    }
    return Integer.parseInt(value.strip());
  }
}
