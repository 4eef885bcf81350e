package dev.tidelog.internal.ingest;

import static dev.tidelog.internal.ingest.spelling.BadValue.quoted;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.data.Row;
import dev.tidelog.data.Variant;
import dev.tidelog.ingest.ExtraColumns;
import dev.tidelog.ingest.Suggestion;
import dev.tidelog.internal.ingest.source.JsonValues;
import dev.tidelog.internal.ingest.source.NameMatch;
import dev.tidelog.internal.ingest.spelling.BadValue;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.FieldMetadata;
import dev.tidelog.schema.IntervalType;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Converts the values of one column, member or element to the table's type for it. Threads can
 * share one for a type that is not nested.
 */
final class ColumnConverter {
  /** A member of a struct: where it goes, and how. */
  record Member(int position, ColumnConverter converter) {}

  private final String path;
  final Field field;
  final ColumnProfile profile;

  private final ScalarConverter scalars;
  private final Map<String, Optional<Member>> members = new HashMap<>();
  private @Nullable ColumnConverter elements;
  private @Nullable ColumnConverter keys;

  ColumnConverter(String path, Field field, ColumnProfile profile) {
    this.path = path;
    this.field = field;
    this.profile = profile;

    this.scalars = new ScalarConverter(profile);
  }

  /** For a struct: the member that a name in the file stands for, unless it is left out. */
  Optional<Member> member(String name) {
    return members.computeIfAbsent(name, this::findMember);
  }

  private Optional<Member> findMember(String name) {
    Schema struct = (Schema) field.type();
    int position = NameMatch.find(name, struct.names(), profile.names());
    if (position < 0) {
      return Optional.empty();
    }
    ColumnConverter converter =
        new ColumnConverter(pathOf(name), struct.field(position), profile.member(name));
    return Optional.of(new Member(position, converter));
  }

  private String pathOf(String member) {
    return path.isEmpty() ? member : path + "." + member;
  }

  /** Puts a member's converted value in its place. */
  static void place(Member member, @Nullable Object value, @Nullable Object[] values) {
    Object converted = member.converter.convert(value);
    if (converted == null) {
      return;
    }
    if (values[member.position] != null) {
      throw new BadField(
          member.converter.path,
          value,
          new BadValue(
              "is a second value for "
                  + quoted(member.converter.field.name())
                  + "; rename one of the two"));
    }
    values[member.position] = converted;
  }

  /** For a struct: the row of these values, once each that may not be null is there. */
  Row row(@Nullable Object[] values) {
    Schema struct = (Schema) field.type();
    for (int i = 0; i < values.length; i++) {
      if (values[i] == null && !struct.field(i).nullable()) {
        throw missing(pathOf(struct.field(i).name()));
      }
    }
    return Row.of(struct, values);
  }

  static BadField missing(String path) {
    return new BadField(
        path, null, new BadValue("is missing, and the table does not allow null here"));
  }

  private @Nullable Object convert(@Nullable Object value) {
    DataType type = field.type();
    if (value instanceof TypedValue typed) {
      return convertTyped(typed);
    }
    if (value == null || (value instanceof String text && meansNull(text))) {
      return null;
    }
    try {
      if (type instanceof PrimitiveType primitive) {
        return scalars.convert(value, primitive);
      } else if (type instanceof DecimalType decimal) {
        return scalars.decimal(value, decimal);
      } else if (type instanceof IntervalType interval) {
        return scalars.interval(value, interval);
      }
      return nested(value instanceof String text ? JsonValues.parseNested(text) : value, type);
    } catch (BadValue reason) {
      throw new BadField(path, value, reason);
    }
  }

  private @Nullable Object convertTyped(TypedValue typed) {
    DataType type = field.type();
    try {
      if (typed.type().equals(type)) {
        return typed.value();
      } else if (typed.value() instanceof Variant variant) {
        return convert(JsonValues.parse(variant.toJson()));
      } else if (typed.isText() && type == PrimitiveType.BINARY) {
        return typed.text().getBytes(UTF_8);
      } else if (typed.isText()) {
        return type == PrimitiveType.STRING ? typed.text() : convert(typed.text());
      } else if (!TypeUnion.isNested(type)) {
        return TypedScalars.convert(typed, type, scalars);
      } else if (typed.type() instanceof Schema struct) {
        // An exact name wins even where its value is null, so all names are made known first.
        struct.names().forEach(profile::member);
      }
      // An array of pairs may fill a map, and a struct and a map may fill each other.
      boolean fits =
          type instanceof MapType
              ? TypeUnion.isNested(typed.type())
              : type instanceof ArrayType
                  ? typed.type() instanceof ArrayType
                  : typed.type() instanceof Schema || typed.type() instanceof MapType;
      if (!fits) {
        throw TypedScalars.mismatch(typed, type);
      }
      return nested(typed.parts(), type);
    } catch (BadValue reason) {
      throw new BadField(path, typed, reason);
    }
  }

  private boolean meansNull(String text) {
    DataType type = field.type();
    boolean mayBeEmpty =
        type == PrimitiveType.STRING
            || type == PrimitiveType.BINARY
            || (type == PrimitiveType.VARIANT && profile.shared.json);
    return profile.shared.spelling.meansNull(text) || (!mayBeEmpty && text.isBlank());
  }

  private Object nested(@Nullable Object value, DataType type) {
    if (type instanceof Schema struct && value instanceof Map<?, ?> object) {
      @Nullable Object[] values = new Object[struct.size()];
      object.forEach(
          (key, item) -> {
            String name = key instanceof TypedValue typed ? typed.text() : String.valueOf(key);
            Optional<Member> member = member(name);
            if (member.isPresent()) {
              place(member.get(), item, values);
            } else if (item != null
                && profile.shared.spelling.options.extraColumns != ExtraColumns.IGNORE) {
              // The keys of a Parquet map or variant are data, which no survey has seen.
              throw new BadValue(
                  "has the key " + quoted(name) + ", which the table's struct lacks",
                  Suggestion.Setting.IGNORE_EXTRA_COLUMNS.suggest());
            }
          });
      return row(values);
    } else if (type instanceof ArrayType array && value instanceof List<?> items) {
      List<@Nullable Object> list = new ArrayList<>(items.size());
      ColumnConverter inner =
          elements(
              new Field(field.name(), array.element(), array.containsNull(), FieldMetadata.EMPTY));
      items.forEach(item -> list.add(inner.checked(item)));
      return list;
    } else if (type instanceof MapType map
        && (value instanceof Map<?, ?> || value instanceof List<?>)) {
      return map(value, map);
    }
    throw new BadValue(type instanceof ArrayType ? "is not a JSON array" : "is not a JSON object");
  }

  private Map<Object, @Nullable Object> map(Object value, MapType type) {
    if (keys == null) {
      keys =
          new ColumnConverter(
              path,
              Field.of(field.name(), type.key()).notNull(),
              new ColumnProfile(profile.shared, type.key()));
    }
    ColumnConverter values =
        elements(
            new Field(field.name(), type.value(), type.valueContainsNull(), FieldMetadata.EMPTY));
    Collection<?> entries =
        value instanceof Map<?, ?> object
            ? object.entrySet().stream()
                .map(entry -> Arrays.<Object>asList(entry.getKey(), entry.getValue()))
                .toList()
            : (List<?>) value;
    Map<Object, @Nullable Object> map = new LinkedHashMap<>();
    for (Object entry : entries) {
      Object parts =
          entry instanceof TypedValue typed && typed.type() instanceof ArrayType
              ? typed.parts()
              : entry;
      if (!(parts instanceof List<?> pair) || pair.size() != 2) {
        throw new BadValue("is neither a JSON object nor an array of [key, value] pairs");
      }
      map.put(Objects.requireNonNull(keys.checked(pair.get(0))), values.checked(pair.get(1)));
    }
    if (map.size() < entries.size()) {
      throw new BadValue("has a key twice");
    }
    return map;
  }

  private ColumnConverter elements(Field element) {
    if (elements == null) {
      elements = new ColumnConverter(path, element, profile.elements());
    }
    return elements;
  }

  /** Converts a value, and refuses a null where the table allows none. */
  @Nullable Object checked(@Nullable Object value) {
    Object converted = convert(value);
    if (converted == null && !field.nullable()) {
      throw missing(path);
    }
    return converted;
  }
}
