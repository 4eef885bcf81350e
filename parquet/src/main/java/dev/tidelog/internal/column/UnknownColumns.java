package dev.tidelog.internal.column;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.UnknownType;
import java.util.Optional;

/** The columns that have a type which this release does not know, at any depth. */
public final class UnknownColumns {
  private UnknownColumns() {}

  /** Returns a schema in which each such column is void, and so is neither read nor stored. */
  public static Schema asVoid(Schema schema) {
    return schema.fields().stream().allMatch(field -> in(field.type()).isEmpty())
        ? schema
        : new Schema(
            schema.fields().stream()
                .map(
                    field ->
                        in(field.type()).isEmpty() ? field : field.withType(PrimitiveType.VOID))
                .toList());
  }

  /** Fails with {@code UNSUPPORTED_FEATURE} at the first such column. */
  public static void requireNone(Schema schema) {
    for (Field field : schema.fields()) {
      Optional<UnknownType> unknown = in(field.type());
      if (unknown.isPresent()) {
        throw new TidelogException(
            ErrorCode.UNSUPPORTED_FEATURE,
            "The column "
                + field.name()
                + " has the type '"
                + unknown.get()
                + "', which Tidelog can neither read nor write. Leave the column out, or use an engine that knows the type.");
      }
    }
  }

  private static Optional<UnknownType> in(DataType type) {
    if (type instanceof Schema struct) {
      return struct.fields().stream().flatMap(field -> in(field.type()).stream()).findFirst();
    } else if (type instanceof ArrayType array) {
      return in(array.element());
    } else if (type instanceof MapType map) {
      return in(map.key()).or(() -> in(map.value()));
    }
    return type instanceof UnknownType unknown ? Optional.of(unknown) : Optional.empty();
  }
}
