package dev.tidelog.internal.definition;

import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.expression.TypeRules;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.rows.JavaNames;
import dev.tidelog.internal.rows.SchemaFields;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.TreeMap;

/**
 * Holds a table that exists against the definition by which a program would have created it. A
 * table may grow apart from that definition, so only what would fail or misplace every write is a
 * contradiction. Lesser differences get a warning.
 */
public final class DefinitionCheck {
  private final List<String> contradictions = new ArrayList<>();
  private final List<String> differences = new ArrayList<>();

  private DefinitionCheck() {}

  public static void requireNoContradiction(LogState state, TableDefinition definition) {
    Metadata table = state.metadata();
    Metadata wanted = Definitions.create(state.root(), definition, Instant.EPOCH).metadata();
    DefinitionCheck check = new DefinitionCheck();
    check.compare(wanted.schema(), table.schema(), "");
    if (!positions(wanted, table.schema()).equals(positions(table, table.schema()))) {
      check.contradictions.add(
          "it is partitioned by "
              + table.partitionColumns()
              + ", not "
              + wanted.partitionColumns());
    }
    new TreeMap<>(definition.properties())
        .forEach(
            (key, value) -> {
              if (table.configuration().entrySet().stream()
                  .noneMatch(
                      own ->
                          PropertyRules.isSameKey(own.getKey(), key)
                              && own.getValue().equalsIgnoreCase(value.strip()))) {
                check.differences.add("its property " + key + " has another value or none");
              }
            });
    if (!check.contradictions.isEmpty()) {
      throw Refusals.invalid(
          "The table at %s contradicts the definition: %s. Check the location, or change the definition or the table.",
          state.root(), String.join("; ", check.contradictions));
    }
    if (!check.differences.isEmpty()) {
      Warnings.warn(
          "The table at "
              + state.root()
              + " differs from the definition, and stays as it is: "
              + String.join("; ", check.differences)
              + ".");
    }
  }

  private static List<Integer> positions(Metadata partitioned, Schema schema) {
    return partitioned.partitionColumns().stream()
        .map(name -> JavaNames.indexIn(schema, name))
        .toList();
  }

  private void compare(Schema wanted, Schema table, String prefix) {
    BitSet matched = new BitSet();
    for (Field field : wanted.fields()) {
      int position = JavaNames.indexIn(table, field.name());
      if (position < 0) {
        differences.add("it has no column " + prefix + field.name());
      } else {
        matched.set(position);
        compareTypes(
            field.type(), table.field(position).type(), prefix + table.field(position).name());
      }
    }
    if (matched.isEmpty() && prefix.isEmpty()) {
      contradictions.add("it has none of the columns " + wanted.names());
    }
    for (int i = matched.nextClearBit(0); i < table.size(); i = matched.nextClearBit(i + 1)) {
      if (SchemaFields.needsValue(table.field(i))) {
        contradictions.add(
            "its column "
                + prefix
                + table.field(i).name()
                + " is NOT NULL, and the definition lacks it");
      }
    }
  }

  private void compareTypes(DataType wanted, DataType table, String name) {
    if (wanted instanceof Schema from && table instanceof Schema to) {
      compare(from, to, name + ".");
    } else if (wanted instanceof ArrayType from && table instanceof ArrayType to) {
      compareTypes(from.element(), to.element(), name + ".element");
    } else if (wanted instanceof MapType from && table instanceof MapType to) {
      compareTypes(from.key(), to.key(), name + ".key");
      compareTypes(from.value(), to.value(), name + ".value");
    } else if (!wanted.equals(table) && !TypeRules.widens(wanted, table)) {
      // A write takes any number that converts exactly.
      (TypeRules.isNumber(wanted) && TypeRules.isNumber(table) ? differences : contradictions)
          .add("its column " + name + " is " + table + ", not " + wanted);
    }
  }
}
