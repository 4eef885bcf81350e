package dev.tidelog.internal.parquet;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * A schema as we store it, with a writer for each part. Every field is optional, as Spark stores
 * them, since NOT NULL is a rule of the table and can be dropped later.
 */
final class WriterSchema {
  private static final LegacyCalendar ISO = new LegacyCalendar(false, false, ZoneOffset.UTC);

  /** A field's place: its names, and its levels when it is present. */
  private record Place(List<String> path, int definition, int repetition) {
    Place child(String name, FieldRepetitionType kind) {
      return new Place(
          Stream.concat(path.stream(), Stream.of(name)).toList(),
          definition + (kind == FieldRepetitionType.REQUIRED ? 0 : 1),
          repetition + (kind == FieldRepetitionType.REPEATED ? 1 : 0));
    }
  }

  /** A field that gets statistics. */
  private record Measured(List<String> path, DataType type, FieldWriter writer, int firstLeaf) {
    /** The log has no bounds for binary values, or for any that have parts. */
    boolean hasBounds() {
      return writer instanceof FieldWriter.Primitive && type != PrimitiveType.BINARY;
    }
  }

  private final PageEncoder encoder;
  private final List<SchemaElement> elements = new ArrayList<>();
  private final List<LeafWriter> leaves = new ArrayList<>();
  private final List<SchemaElement> leafElements = new ArrayList<>();

  /** By the position of their first leaf. */
  private final Map<Integer, Measured> measured = new LinkedHashMap<>();

  private final FieldWriter.Struct root;

  WriterSchema(Schema schema, PageEncoder encoder) {
    this.encoder = encoder;
    elements.add(new SchemaElement("schema"));
    this.root = struct(elements.get(0), schema, new Place(List.of(), 0, 0));
  }

  List<SchemaElement> elements() {
    return elements;
  }

  List<LeafWriter> leaves() {
    return leaves;
  }

  FieldWriter.Struct root() {
    return root;
  }

  private FieldWriter.Struct struct(SchemaElement element, Schema schema, Place place) {
    int[] stored =
        IntStream.range(0, schema.size())
            .filter(i -> schema.field(i).type() != PrimitiveType.VOID)
            .toArray();
    if (stored.length == 0) {
      throw unstorable(place, "has no field that holds values");
    }
    element.setNum_children(stored.length);
    FieldWriter[] members = new FieldWriter[stored.length];
    for (int i = 0; i < stored.length; i++) {
      Field field = schema.field(stored[i]);
      int first = elements.size();
      members[i] = field(field.name(), field.type(), FieldRepetitionType.OPTIONAL, place);
      field
          .metadata()
          .number(ColumnMapping.FIELD_ID)
          .ifPresent(id -> elements.get(first).setField_id(Math.toIntExact(id)));
    }
    return new FieldWriter.Struct(place.definition, members, stored);
  }

  private FieldWriter field(String name, DataType type, FieldRepetitionType kind, Place parent) {
    Place place = parent.child(name, kind);
    SchemaElement element = add(name, kind);
    if (type instanceof Schema struct) {
      return struct(element, struct, place);
    }
    int firstLeaf = leaves.size();
    FieldWriter writer;
    if (type instanceof ArrayType array) {
      writer = list(element, array, place);
    } else if (type instanceof MapType map) {
      writer = map(element, map, place);
    } else if (type == PrimitiveType.VARIANT) {
      // No annotation: Delta does not ask for one, and older readers fail on it.
      element.setNum_children(2);
      writer =
          new FieldWriter.Struct(
              place.definition,
              new FieldWriter[] {variantPart("value", place), variantPart("metadata", place)},
              new int[] {0, 1});
    } else if (type == PrimitiveType.VOID) {
      throw unstorable(place, "is void inside an array or map");
    } else {
      writer = new FieldWriter.Primitive(place.definition, leaf(element, type, place), type);
    }
    if (place.repetition == 0) {
      measured.put(firstLeaf, new Measured(place.path, type, writer, firstLeaf));
    }
    return writer;
  }

  private FieldWriter list(SchemaElement element, ArrayType type, Place place) {
    element.setConverted_type(ConvertedType.LIST).setLogicalType(LogicalType.LIST(new ListType()));
    Place inner = repeated(element, "list", 1, place);
    return new FieldWriter.Repeated(
        place.definition,
        inner.repetition,
        field("element", type.element(), FieldRepetitionType.OPTIONAL, inner));
  }

  private FieldWriter map(SchemaElement element, MapType type, Place place) {
    element
        .setConverted_type(ConvertedType.MAP)
        .setLogicalType(LogicalType.MAP(new org.apache.parquet.format.MapType()));
    Place inner = repeated(element, "key_value", 2, place);
    return new FieldWriter.Repeated(
        place.definition,
        inner.repetition,
        field("key", type.key(), FieldRepetitionType.REQUIRED, inner),
        field("value", type.value(), FieldRepetitionType.OPTIONAL, inner));
  }

  private Place repeated(SchemaElement outer, String name, int members, Place place) {
    outer.setNum_children(1);
    add(name, FieldRepetitionType.REPEATED).setNum_children(members);
    return place.child(name, FieldRepetitionType.REPEATED);
  }

  private FieldWriter variantPart(String name, Place parent) {
    Place place = parent.child(name, FieldRepetitionType.REQUIRED);
    LeafWriter leaf = leaf(add(name, FieldRepetitionType.REQUIRED), PrimitiveType.BINARY, place);
    return new FieldWriter.Primitive(place.definition, leaf, PrimitiveType.BINARY);
  }

  private SchemaElement add(String name, FieldRepetitionType kind) {
    SchemaElement element = new SchemaElement(name).setRepetition_type(kind);
    elements.add(element);
    return element;
  }

  private LeafWriter leaf(SchemaElement element, DataType type, Place place) {
    StoredForms.describe(element, type);
    LeafWriter leaf =
        new LeafWriter(place.path, element.getType(), place.definition, place.repetition, encoder);
    leaves.add(leaf);
    leafElements.add(element);
    return leaf;
  }

  private static TidelogException unstorable(Place place, String problem) {
    String what =
        place.path.isEmpty() ? "The schema" : "The column " + String.join(".", place.path);
    return new TidelogException(
        ErrorCode.INVALID_INPUT,
        what + " " + problem + ", which Parquet cannot store. Give it a column of another type.");
  }

  /**
   * Tells whether a chunk's footer says all that {@link #statistics} needs of a leaf. It has no
   * bounds for NaN or long text, and it counts an empty list and a null element as nulls too.
   */
  boolean statesStatistics(int leaf, ColumnMetaData chunk) {
    Measured field = measured.get(leaf);
    Statistics stored = chunk.getStatistics();
    if (field == null) {
      return true;
    } else if (stored == null || !stored.isSetNull_count()) {
      return false;
    } else if (field.writer instanceof FieldWriter.Repeated) {
      return stored.getNull_count() == 0;
    }
    return !field.hasBounds()
        || stored.getNull_count() == chunk.getNum_values()
        || (stored.isSetMin_value() && stored.isSetMax_value());
  }

  /** Adds such a chunk to the statistics. */
  void countCopied(int leaf, ColumnMetaData chunk) {
    Measured field = measured.get(leaf);
    if (field != null) {
      field.writer.countNulls(chunk.getStatistics().getNull_count());
      leaves.get(leaf).extremes().addAll(chunk.getStatistics());
    }
  }

  /** Returns the statistics of all finished row groups. */
  List<LeafStatistics> statistics() throws IOException {
    List<LeafStatistics> all = new ArrayList<>();
    for (Measured field : measured.values()) {
      MinMax extremes = leaves.get(field.firstLeaf).extremes();
      Object min = field.hasBounds() ? decode(field, extremes.min()) : null;
      Object max = field.hasBounds() ? decode(field, extremes.max()) : null;
      // Bytes that are not UTF-8 decode to a character that sorts elsewhere. The text before it is
      // still a lower bound, but nothing that JSON can hold need be an upper one.
      if (min instanceof String text
          && !Arrays.equals(text.getBytes(StandardCharsets.UTF_8), extremes.min())) {
        min = text.substring(0, text.indexOf(0xFFFD));
      }
      if (max instanceof String text
          && !Arrays.equals(text.getBytes(StandardCharsets.UTF_8), extremes.max())) {
        max = null;
      }
      all.add(
          new LeafStatistics(
              field.path,
              field.type,
              min,
              max,
              field.writer.nullCount(),
              field.hasBounds() && extremes.sawNaN()));
    }
    return all;
  }

  private @Nullable Object decode(Measured field, byte @Nullable [] bound) throws IOException {
    ParquetNode leaf =
        new ParquetNode(leafElements.get(field.firstLeaf), "", List.of(), 0, 0, 0, 1);
    Conversion conversion = LeafConversions.find(leaf, field.type, ISO);
    return conversion == null ? null : FooterStatistics.decode(leaf, conversion, bound);
  }
}
