package dev.tidelog.arrow;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.column.ListVector;
import dev.tidelog.internal.column.StructVector;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.FieldMetadata;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.jspecify.annotations.Nullable;

/**
 * How one Arrow vector becomes one of ours, for each batch that is loaded into it.
 *
 * @param copy takes the values at some positions, where -1 stands for null. Arrow lets anything lie
 *     beneath a null struct or list, and that keeps it out.
 */
record ArrowColumn(DataType type, Function<int[], Vector> copy) {
  static ArrowColumn of(FieldVector vector, DictionaryProvider dictionaries, int depth) {
    if (depth > Schema.MAX_DEPTH) {
      throw unsupported(vector, "is nested more than " + Schema.MAX_DEPTH + " deep");
    }
    if (vector instanceof NullVector) {
      return new ArrowColumn(PrimitiveType.VOID, rows -> Vector.nulls(rows.length));
    } else if (vector instanceof ExtensionTypeVector<?> extension) {
      ArrowColumn stored =
          of((FieldVector) extension.getUnderlyingVector(), dictionaries, depth + 1);
      return ArrowFields.VARIANT.equals(
                  ((ArrowType.ExtensionType) vector.getField().getType()).extensionName())
              && stored.type != PrimitiveType.VARIANT
          ? variant(vector, stored)
          : stored;
    }
    ArrowColumn present = ofPresent(vector, dictionaries, depth);
    return new ArrowColumn(
        present.type,
        rows -> {
          int[] positions = rows.clone();
          for (int i = 0; i < rows.length; i++) {
            positions[i] = rows[i] < 0 || vector.isNull(rows[i]) ? -1 : rows[i];
          }
          return present.copy.apply(positions);
        });
  }

  /** Returns a column that is given -1 for each of its own nulls too. */
  private static ArrowColumn ofPresent(
      FieldVector vector, DictionaryProvider dictionaries, int depth) {
    DictionaryEncoding encoding = vector.getField().getDictionary();
    if (encoding != null && vector instanceof BaseIntVector indexes) {
      ArrowColumn values =
          of(dictionaries.lookup(encoding.getId()).getVector(), dictionaries, depth + 1);
      return new ArrowColumn(
          values.type,
          rows ->
              values.copy.apply(
                  IntStream.of(rows)
                      .map(row -> row < 0 ? -1 : Math.toIntExact(indexes.getValueAsLong(row)))
                      .toArray()));
    }
    List<FieldVector> beneath =
        (vector instanceof MapVector map ? map.getDataVector() : vector).getChildrenFromFields();
    List<ArrowColumn> children =
        beneath.stream().map(child -> of(child, dictionaries, depth + 1)).toList();
    if (vector.getField().getType() instanceof ArrowType.Struct) {
      Schema type = struct(beneath, children);
      ArrowColumn structs =
          new ArrowColumn(
              type,
              rows -> new StructVector(type, rows.length, copies(children, rows), nulls(rows)));
      return ArrowFields.VARIANT.equals(
              vector.getField().getMetadata().get(ArrowFields.EXTENSION_NAME))
          ? variant(vector, structs)
          : structs;
    } else if (vector instanceof org.apache.arrow.vector.complex.ListVector lists) {
      DataType type =
          vector instanceof MapVector
              ? new MapType(
                  children.get(0).type,
                  children.get(1).type,
                  beneath.get(1).getField().isNullable())
              : array(beneath, children);
      return lists(type, children, lists::getElementStartIndex, lists::getElementEndIndex);
    } else if (vector instanceof LargeListVector lists) {
      return lists(
          array(beneath, children),
          children,
          row -> Math.toIntExact(lists.getElementStartIndex(row)),
          row -> Math.toIntExact(lists.getElementEndIndex(row)));
    } else if (vector instanceof FixedSizeListVector lists) {
      return lists(
          array(beneath, children),
          children,
          lists::getElementStartIndex,
          lists::getElementEndIndex);
    }
    return ArrowLeaves.of(vector);
  }

  static Schema struct(List<FieldVector> vectors, List<ArrowColumn> columns) {
    return new Schema(
        IntStream.range(0, vectors.size())
            .mapToObj(
                i ->
                    new Field(
                        vectors.get(i).getName(),
                        columns.get(i).type,
                        vectors.get(i).getField().isNullable(),
                        FieldMetadata.EMPTY))
            .toList());
  }

  private static ArrayType array(List<FieldVector> beneath, List<ArrowColumn> children) {
    return new ArrayType(children.get(0).type, beneath.get(0).getField().isNullable());
  }

  private static ArrowColumn variant(FieldVector vector, ArrowColumn structs) {
    if (!(structs.type instanceof Schema parts)
        || !Set.copyOf(parts.names()).equals(Set.of("value", "metadata"))
        || parts.fields().stream().anyMatch(part -> part.type() != PrimitiveType.BINARY)) {
      throw unsupported(vector, "is a shredded variant");
    }
    return new ArrowColumn(
        PrimitiveType.VARIANT,
        rows -> {
          StructVector copied = (StructVector) structs.copy.apply(rows);
          return copied.with(
              PrimitiveType.VARIANT,
              copied.member(parts.position("value")),
              copied.member(parts.position("metadata")));
        });
  }

  private static ArrowColumn lists(
      DataType type, List<ArrowColumn> children, IntUnaryOperator start, IntUnaryOperator end) {
    return new ArrowColumn(
        type,
        rows -> {
          int[] offsets = new int[rows.length + 1];
          for (int i = 0; i < rows.length; i++) {
            offsets[i + 1] =
                Math.addExact(
                    offsets[i],
                    rows[i] < 0 ? 0 : end.applyAsInt(rows[i]) - start.applyAsInt(rows[i]));
          }
          int[] inner = new int[offsets[rows.length]];
          for (int i = 0; i < rows.length; i++) {
            for (int at = offsets[i], from = rows[i] < 0 ? 0 : start.applyAsInt(rows[i]);
                at < offsets[i + 1];
                at++) {
              inner[at] = from++;
            }
          }
          return new ListVector(type, rows.length, offsets, copies(children, inner), nulls(rows));
        });
  }

  private static Vector[] copies(List<ArrowColumn> columns, int[] rows) {
    return columns.stream().map(column -> column.copy.apply(rows)).toArray(Vector[]::new);
  }

  /** Returns the mask of a vector of ours, which is null if no value is. */
  static boolean @Nullable [] nulls(int[] rows) {
    boolean[] nulls = null;
    for (int i = 0; i < rows.length; i++) {
      if (rows[i] < 0) {
        nulls = nulls == null ? new boolean[rows.length] : nulls;
        nulls[i] = true;
      }
    }
    return nulls;
  }

  static TidelogException unsupported(FieldVector vector, String why) {
    return new TidelogException(
        ErrorCode.INVALID_INPUT,
        "The Arrow column %s %s, which a table cannot hold. Cast it, or leave it out."
            .formatted(vector.getName(), why));
  }
}
