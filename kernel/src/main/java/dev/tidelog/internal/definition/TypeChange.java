package dev.tidelog.internal.definition;

import static java.util.Objects.requireNonNull;

import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.expression.TypeRules;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import dev.tidelog.internal.rows.SchemaFields;
import dev.tidelog.internal.skipping.TimePartition;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A change of a column's type that the existing files can be read under: a widening, or a longer
 * limit on text.
 */
final class TypeChange {
  private static final String CHANGES = "delta.typeChanges";

  private TypeChange() {}

  /** Returns the table's schema with the type of {@code like} at a path. */
  static Schema apply(TargetTable table, SchemaPath path, Field like) {
    Field old = path.last();
    if (old.type() == PrimitiveType.STRING && like.type() == PrimitiveType.STRING) {
      return lengthened(table.schema(), path, like);
    } else if (old.type().toString().equals(like.type().toString())) {
      return table.schema();
    }
    boolean wasVoid =
        old.type() == PrimitiveType.VOID && SchemaFields.children(like.type()).isEmpty();
    if (!wasVoid && !TypeRules.widens(old.type(), like.type())) {
      throw Refusals.invalid(
          "The column %s cannot go from %s to %s. Only a wider whole number, double, decimal or timestamp_ntz is possible, and for nested types one member at a time; else replace the table.",
          path, old.type(), like.type());
    } else if (!wasVoid && !table.metadata().isEnabled(TableProperties.TYPE_WIDENING)) {
      throw Refusals.invalid(
          "The column %s cannot go from %s to %s without type widening. Set %s=true first; older clients then cannot read the table.",
          path, old.type(), like.type(), TableProperties.TYPE_WIDENING);
    } else if (old.metadata().keys().contains(TimePartition.GENERATION_EXPRESSION)) {
      throw Refusals.invalid(
          "%s is generated, so its expression decides its type. Add another column.", path);
    }
    ColumnUses.requireNoExpression(table.metadata(), path, "widened");
    ColumnUses.requireNoPolicy(table.metadata(), path, "widened");
    Schema widened = path.replace(table.schema(), old.withType(like.type()));
    if (wasVoid) {
      return widened;
    }
    JsonObject change =
        JsonObject.EMPTY.with("fromType", typeName(old)).with("toType", typeName(like));
    List<String> inside = path.names().subList(path.fields(), path.steps().size());
    SchemaPath owner = SchemaPath.find(widened, path.owner().names());
    return owner.replace(
        widened,
        recording(
            owner.last(),
            inside.isEmpty() ? change : change.with("fieldPath", String.join(".", inside))));
  }

  /**
   * Text may lose its limit, or go from {@code char} or {@code varchar} to a {@code varchar} that
   * is no shorter.
   */
  private static Schema lengthened(Schema schema, SchemaPath path, Field like) {
    Field old = path.last();
    Optional<String> from = TypeRules.declared(path.owner().last());
    Optional<String> to = TypeRules.declared(like);
    if (from.equals(to)) {
      return schema;
    }
    boolean fits =
        to.flatMap(TypeRules::declaredLength)
            .map(
                wanted ->
                    !wanted.padded()
                        && from.flatMap(TypeRules::declaredLength)
                            .filter(limit -> limit.length() <= wanted.length())
                            .isPresent())
            .orElse(true);
    if (!fits || path.fields() < path.steps().size()) {
      throw Refusals.invalid(
          "The column %s cannot go from %s to %s. Only a column or a struct's field can, and only to string or a varchar that is no shorter.",
          path, from.orElse("string"), to.orElse("string"));
    }
    return path.replace(
        schema,
        old.withMetadata(
            to.map(declared -> old.metadata().with(TypeRules.DECLARED, declared))
                .orElse(old.metadata().without(TypeRules.DECLARED))));
  }

  /**
   * Adds to the field's record of changes, by which readers know that files may hold a narrower
   * type.
   */
  private static Field recording(Field field, JsonObject change) {
    JsonObject json = json(field);
    List<JsonValue> changes = new ArrayList<>(json.object("metadata").array(CHANGES));
    changes.add(change);
    JsonObject recorded =
        json.with("metadata", json.object("metadata").with(CHANGES, new JsonValue.Array(changes)));
    return Schema.fromJson(
            JsonObject.EMPTY
                .with("type", "struct")
                .with("fields", new JsonValue.Array(List.of(recorded)))
                .toJson())
        .field(0);
  }

  private static String typeName(Field field) {
    return requireNonNull(json(field).text("type"));
  }

  private static JsonObject json(Field field) {
    try {
      return (JsonObject) Json.parseObject(Schema.of(field).toJson()).array("fields").get(0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
