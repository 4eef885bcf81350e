package dev.tidelog.internal.ingest;

import static dev.tidelog.ingest.Suggestion.Setting.NULL_TEXT;
import static dev.tidelog.ingest.Suggestion.Setting.SCHEMA;
import static dev.tidelog.internal.ingest.spelling.BadValue.quoted;

import dev.tidelog.ingest.InputFormat;
import dev.tidelog.internal.ingest.source.InputFile;
import dev.tidelog.internal.ingest.source.JsonNumber;
import dev.tidelog.internal.ingest.source.JsonValues;
import dev.tidelog.internal.ingest.source.NameMatch;
import dev.tidelog.internal.ingest.source.TextSource;
import dev.tidelog.internal.ingest.spelling.BadValue;
import dev.tidelog.internal.ingest.spelling.DateSpelling;
import dev.tidelog.internal.ingest.spelling.FileSpelling;
import dev.tidelog.internal.ingest.spelling.NumberSpelling;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the first pass learns about one column of a file, or one member or element inside it: how it
 * spells numbers and dates, and for a column that the table lacks, its type.
 */
final class ColumnProfile {
  /** What the profiles of one file have in common. */
  static final class Shared {
    final FileSpelling spelling;
    final boolean json;

    /** Names that resemble a member of a struct, which the file also has by its exact name. */
    final Set<Displaced> displaced = new HashSet<>();

    private int profiles;

    Shared(FileSpelling spelling, InputFormat format) {
      this.spelling = spelling;
      this.json = format != InputFormat.CSV;
    }

    boolean hasRoomFor(int more) {
      return profiles + more <= 2 * TextSource.MAX_COLUMNS;
    }
  }

  record Displaced(Schema struct, String name) {}

  final Shared shared;
  final NumberSpelling numbers;
  final DateSpelling dates;
  private final @Nullable DataType target;
  private final TypeGuess guess;
  private final Map<String, ColumnProfile> members = new LinkedHashMap<>();
  private @Nullable ColumnProfile elements;
  private boolean hasObject;
  private long firstNestedLine = -1;

  /** The target is the type that the table has here, or null if it is to be inferred. */
  ColumnProfile(Shared shared, @Nullable DataType target) {
    if (!shared.hasRoomFor(1)) {
      throw new BadValue(
          "has too many different keys. Load keys that are data into a map column, declared in the schema",
          SCHEMA.suggest());
    }
    shared.profiles++;
    this.shared = shared;
    // A void column has yet to get its type, from the values.
    this.target = target == PrimitiveType.VOID ? null : target;
    this.numbers = new NumberSpelling(shared.spelling);
    this.dates = new DateSpelling(shared.spelling);
    this.guess = new TypeGuess(numbers, dates);
  }

  ColumnProfile member(String name) {
    ColumnProfile member = members.get(name);
    if (member == null) {
      int known =
          target instanceof Schema struct && !shared.displaced.contains(new Displaced(struct, name))
              ? NameMatch.find(name, struct.names())
              : -1;
      member =
          new ColumnProfile(
              shared,
              known >= 0 && target instanceof Schema struct ? struct.field(known).type() : null);
      members.put(name, member);
    }
    return member;
  }

  /** The names that the file has for the members of a struct, as far as they were asked for. */
  Set<String> names() {
    return members.keySet();
  }

  /** Finds the members that were surveyed as a column which a later, exact name has taken. */
  Stream<Displaced> displaced() {
    Stream<Displaced> own =
        target instanceof Schema struct
            ? members.keySet().stream()
                .filter(
                    name ->
                        member(name).target != null
                            && NameMatch.find(name, struct.names(), names()) < 0)
                .map(name -> new Displaced(struct, name))
            : Stream.empty();
    Stream<ColumnProfile> inner =
        Stream.concat(members.values().stream(), Stream.ofNullable(elements));
    return Stream.concat(own, inner.flatMap(ColumnProfile::displaced));
  }

  /** The profile of an array's elements, or of a map's values. */
  ColumnProfile elements() {
    if (elements == null) {
      DataType type =
          target instanceof ArrayType array
              ? array.element()
              : target instanceof MapType map ? map.value() : null;
      elements = new ColumnProfile(shared, type);
    }
    return elements;
  }

  void observe(@Nullable Object value, long line) {
    if (value instanceof String text) {
      observeText(text, line);
    } else if (target == PrimitiveType.STRING) {
      boolean isNested = value instanceof Map<?, ?> || value instanceof List<?>;
      firstNestedLine = isNested && firstNestedLine < 0 ? line : firstNestedLine;
    } else if (value instanceof Map<?, ?> object) {
      observeObject(object, line);
    } else if (value instanceof List<?> array && (target == null || target instanceof ArrayType)) {
      ColumnProfile inner = elements();
      array.forEach(element -> inner.observe(element, line));
    } else if (value instanceof JsonNumber number && target == null) {
      guess.addNumber(number, line);
    } else if (value instanceof Boolean truth && target == null) {
      guess.addBoolean(truth.toString(), line);
    }
  }

  /** Counts values of which one with the same shape was observed. */
  void repeat(TypeGuess.Kind kind, int count) {
    guess.repeat(kind, count, !shared.json || kind == TypeGuess.Kind.DATE);
  }

  /** Whether no text can change what is known of this column any more. */
  boolean ignoresText() {
    return target == null
        ? guess.isSettledAsText()
        : !TypeUnion.isNumber(target) && !TypeUnion.isTime(target) && !TypeUnion.isNested(target);
  }

  private void observeObject(Map<?, ?> object, long line) {
    hasObject = true;
    if (target instanceof MapType) {
      object.values().forEach(value -> elements().observe(value, line));
    } else if (target == null || target instanceof Schema) {
      object.forEach((key, value) -> member(String.valueOf(key)).observe(value, line));
    }
  }

  private void observeText(String text, long line) {
    if (target == PrimitiveType.STRING || text.isBlank() || shared.spelling.meansNull(text)) {
      return;
    }
    if (target == null && shared.json) {
      guess.addString(text, line);
    } else if (target == null) {
      guess.addField(shared.spelling.withoutUnit(text), line);
    } else if (TypeUnion.isNumber(target)) {
      numbers.observe(shared.spelling.withoutUnit(text));
    } else if (TypeUnion.isTime(target)) {
      dates.observe(text.strip());
    } else if (TypeUnion.isNested(target)) {
      observe(JsonValues.parseNested(text), line);
    }
  }

  /** Pools what the columns show about spellings. Call it once, after the last value. */
  void settle() {
    DataType type = target != null ? target : guess.type();
    // A whole-number column's "1,5" is a bad value, not a sign of decimal commas.
    if (TypeUnion.isNumber(type) && (target == null || !TypeUnion.isWhole(target))) {
      numbers.share();
    } else if (TypeUnion.isTime(type)) {
      dates.share();
    }
    members.values().forEach(ColumnProfile::settle);
    if (elements != null) {
      elements.settle();
    }
  }

  /** The type of what the file holds here. It is void where there was no value. */
  DataType found() {
    if (target instanceof Schema) {
      return struct();
    } else if (target instanceof ArrayType) {
      return ArrayType.of(elements().found());
    } else if (target instanceof MapType map) {
      return MapType.of(map.key(), elements().found());
    } else if (target != null) {
      return target;
    } else if (isMixed()) {
      return PrimitiveType.STRING;
    }
    return hasObject ? struct() : elements != null ? ArrayType.of(elements.found()) : guess.type();
  }

  Schema struct() {
    List<Field> fields = new ArrayList<>();
    members.forEach(
        (name, member) -> {
          // Delta takes names that differ only in letter case for one column.
          int twin = new Schema(fields).indexOf(name);
          if (twin < 0) {
            fields.add(Field.of(name, member.found()));
          } else {
            fields.set(
                twin,
                fields
                    .get(twin)
                    .withType(TypeUnion.union(fields.get(twin).type(), member.found())));
          }
        });
    return new Schema(fields);
  }

  private boolean isMixed() {
    return (hasObject ? 1 : 0)
            + (elements != null ? 1 : 0)
            + (guess.type() != PrimitiveType.VOID ? 1 : 0)
        > 1;
  }

  TypeGuess.@Nullable Misfit misfit() {
    return guess.misfit();
  }

  /** Explains each new column whose type may come as a surprise. */
  void explain(String path, InputFile file) {
    TypeGuess.Misfit misfit = misfit();
    if (target == null && isMixed()) {
      file.warn(
          "column %s mixes objects, arrays or plain values, so it is loaded as text."
              .formatted(quoted(path)));
      return;
    }
    if (firstNestedLine >= 0) {
      file.warn(
          "column %s is a string in the table, so the object or array on line %d is stored as JSON text. To keep its structure, give the column another name or type."
              .formatted(quoted(path), firstNestedLine));
    }
    guess.advise(path, file);
    if (misfit != null) {
      file.warn(
          "column %s holds mostly %s, but is loaded as text because of %s on line %d. Correct that value, read it as null, or declare the types."
              .formatted(quoted(path), misfit.others(), quoted(misfit.value()), misfit.line()),
          NULL_TEXT.suggest(misfit.value()),
          SCHEMA.suggest());
    }
    members.forEach(
        (name, member) -> member.explain(path.isEmpty() ? name : path + "." + name, file));
    if (elements != null) {
      elements.explain(path, file);
    }
  }
}
