package dev.tidelog.internal.merge;

import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.definition.ColumnEdits;
import dev.tidelog.internal.definition.Definitions;
import dev.tidelog.internal.definition.TableEdit;
import dev.tidelog.internal.definition.TargetTable;
import dev.tidelog.internal.expression.TypeRules;
import dev.tidelog.internal.io.Environment;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.Schema;
import java.util.List;
import java.util.stream.Stream;

/**
 * What {@code WITH SCHEMA EVOLUTION} does to a table, given the source's fields that the merge
 * assigns.
 */
final class SchemaGrowth {
  private SchemaGrowth() {}

  /**
   * Adds the fields that the table lacks, and widens its types to the source's where it allows
   * that.
   */
  static TargetTable toHold(TargetTable table, Schema assigned, Environment environment) {
    TargetTable grown = Definitions.merge(table, assigned, environment);
    if (table.metadata().isEnabled(TableProperties.TYPE_WIDENING)) {
      for (TableEdit widening : widenings(table.schema(), assigned, List.of()).toList()) {
        grown = widening.change().apply(grown, environment);
      }
    }
    return grown;
  }

  private static Stream<TableEdit> widenings(DataType stored, DataType given, List<String> path) {
    if (stored instanceof Schema own && given instanceof Schema other) {
      return own.fields().stream()
          .filter(field -> other.indexOf(field.name()) >= 0)
          .flatMap(
              field ->
                  widenings(
                      field.type(), other.field(field.name()).type(), below(path, field.name())));
    } else if (stored instanceof ArrayType own && given instanceof ArrayType other) {
      return widenings(own.element(), other.element(), below(path, "element"));
    } else if (stored instanceof MapType own && given instanceof MapType other) {
      return Stream.concat(
          widenings(own.key(), other.key(), below(path, "key")),
          widenings(own.value(), other.value(), below(path, "value")));
    }
    return !stored.equals(given) && TypeRules.widens(stored, given)
        ? Stream.of(ColumnEdits.changeType(path, Field.of("wider", given)))
        : Stream.empty();
  }

  private static List<String> below(List<String> path, String name) {
    return Stream.concat(path.stream(), Stream.of(name)).toList();
  }
}
