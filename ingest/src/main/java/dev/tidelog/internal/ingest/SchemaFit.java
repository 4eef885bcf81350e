package dev.tidelog.internal.ingest;

import dev.tidelog.ingest.ExtraColumns;
import dev.tidelog.internal.ingest.source.NameMatch;
import dev.tidelog.internal.ingest.spelling.BadValue;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.IntervalType;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;

/** Fits the columns that files hold to a table's: the table's names and types win. */
final class SchemaFit {
  private final ExtraColumns policy;
  private final List<String> extras = new ArrayList<>();

  SchemaFit(ExtraColumns policy) {
    this.policy = policy;
  }

  /** The paths of the columns and members that the table lacks. */
  List<String> extras() {
    return extras;
  }

  /** The table's columns that were found, and then any that are to be added. */
  Schema columns(Schema table, Schema found) {
    List<String> names = table.names();
    Set<String> present = new HashSet<>();
    List<String> own = found.names();
    for (String name : own) {
      int at = NameMatch.find(name, names, own);
      present.add(at < 0 ? name : names.get(at));
    }
    return new Schema(
        struct(table, found, "").fields().stream()
            .filter(field -> present.contains(field.name()))
            .toList());
  }

  /**
   * Describes each column that fills one of another name, and each nested one that becomes text.
   */
  static void describe(
      DataType found, DataType target, String from, String to, Consumer<String> notes) {
    if (found instanceof Schema own && target instanceof Schema struct) {
      List<String> names = struct.names();
      List<String> siblings = own.names();
      for (Field field : own.fields()) {
        int at = NameMatch.find(field.name(), names, siblings);
        if (at >= 0) {
          String source = from.isEmpty() ? field.name() : from + "." + field.name();
          String column = to.isEmpty() ? names.get(at) : to + "." + names.get(at);
          if (!NameMatch.isSame(field.name(), names.get(at))) {
            notes.accept(
                "column %s fills the column %s."
                    .formatted(BadValue.quoted(source), BadValue.quoted(column)));
          }
          ChronoUnit unit = Durations.unitOf(field);
          if (unit != null && Durations.areCountedIn(struct.field(at).type())) {
            notes.accept(
                "column %s holds durations, and is stored as bare numbers of %s. A column of the type '%s' would keep the unit."
                    .formatted(
                        BadValue.quoted(source),
                        unit.name().toLowerCase(Locale.ROOT),
                        IntervalType.DAY_TIME));
          }
          describe(field.type(), struct.field(at).type(), source, column, notes);
        }
      }
    } else if (found instanceof ArrayType own && target instanceof ArrayType array) {
      describe(own.element(), array.element(), from, to, notes);
    } else if (found instanceof MapType own && target instanceof MapType map) {
      describe(own.value(), map.value(), from, to, notes);
    } else if (TypeUnion.isNested(found)
        && !found.equals(Schema.of())
        && target == PrimitiveType.STRING) {
      notes.accept(
          "column %s is %s, and is stored as JSON text.".formatted(BadValue.quoted(from), found));
    }
  }

  private Schema struct(Schema table, Schema found, String prefix) {
    List<Field> fields = new ArrayList<>(table.fields());
    List<String> names = table.names();
    List<String> own = found.names();
    for (Field field : found.fields()) {
      int at = NameMatch.find(field.name(), names, own);
      if (at >= 0) {
        Field known = fields.get(at);
        fields.set(
            at, known.withType(fit(known.type(), field.type(), prefix + known.name() + ".")));
        continue;
      }
      extras.add(prefix + field.name());
      if (policy == ExtraColumns.ADD) {
        fields.add(Field.of(field.name(), TypeUnion.storable(field.type())));
      }
    }
    return new Schema(fields);
  }

  private DataType fit(DataType table, DataType found, String prefix) {
    if (table instanceof Schema known && found instanceof Schema struct) {
      return struct(known, struct, prefix);
    } else if (table instanceof ArrayType known && found instanceof ArrayType array) {
      return new ArrayType(fit(known.element(), array.element(), prefix), known.containsNull());
    } else if (table instanceof MapType known && found instanceof MapType map) {
      return new MapType(
          known.key(), fit(known.value(), map.value(), prefix), known.valueContainsNull());
    } else if (table == PrimitiveType.VOID
        && found != PrimitiveType.VOID
        && policy == ExtraColumns.ADD) {
      return TypeUnion.storable(found);
    }
    return table;
  }
}
