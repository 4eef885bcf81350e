package dev.tidelog.internal.parquet;

import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.Type;

/** Finds the Delta types that hold a file's columns without loss, nanoseconds apart. */
final class SchemaInference {
  private SchemaInference() {}

  /** Every field may be null, so that a table made from one file can take others. */
  static Schema struct(ParquetNode group) {
    return new Schema(
        group.children().stream().map(child -> Field.of(child.name(), field(child))).toList());
  }

  static DataType field(ParquetNode node) {
    return node.isRepeated() ? ArrayType.of(value(node)) : value(node);
  }

  /** Returns the type of one value, whether or not the node repeats. */
  static DataType value(ParquetNode node) {
    if (node.isLeaf()) {
      return leaf(node);
    }
    if (node.isList()) {
      return ArrayType.of(value(node.listElement()));
    }
    if (node.isMap() && !node.children().get(0).children().isEmpty()) {
      List<ParquetNode> pair = node.children().get(0).children();
      return MapType.of(
          field(pair.get(0)), pair.size() > 1 ? field(pair.get(1)) : PrimitiveType.STRING);
    }
    return isVariant(node) ? PrimitiveType.VARIANT : struct(node);
  }

  /** Writers from before the annotation existed can only be told by the group's shape. */
  private static boolean isVariant(ParquetNode group) {
    if (group.element().isSetLogicalType() && group.element().getLogicalType().isSetVARIANT()) {
      return true;
    }
    return group.children().size() == 2
        && group.child("value") != null
        && group.child("metadata") != null
        && group.children().stream()
            .allMatch(
                child ->
                    child.element().getRepetition_type() == FieldRepetitionType.REQUIRED
                        && child.isLeaf()
                        && leaf(child) == PrimitiveType.BINARY);
  }

  private static DataType leaf(ParquetNode leaf) {
    StoredType stored = StoredType.of(leaf);
    return switch (stored.kind()) {
      case TEXT, UUID, TIME, ALWAYS_NULL -> PrimitiveType.STRING;
      case SIGNED -> integer(stored.size());
      case UNSIGNED -> integer(stored.size() * 2);
      case DECIMAL -> new DecimalType(stored.size(), stored.scale());
      case DATE -> PrimitiveType.DATE;
      case INSTANT -> PrimitiveType.TIMESTAMP;
      case LOCAL_TIMESTAMP -> PrimitiveType.TIMESTAMP_NTZ;
      case HALF_FLOAT -> PrimitiveType.FLOAT;
      case PLAIN -> plain(leaf.physical());
    };
  }

  private static DataType integer(int bits) {
    return switch (bits) {
      case 8 -> PrimitiveType.BYTE;
      case 16 -> PrimitiveType.SHORT;
      case 32 -> PrimitiveType.INTEGER;
      case 64 -> PrimitiveType.LONG;
      default -> new DecimalType(20, 0);
    };
  }

  private static DataType plain(Type physical) {
    return switch (physical) {
      case BOOLEAN -> PrimitiveType.BOOLEAN;
      case INT32 -> PrimitiveType.INTEGER;
      case INT64 -> PrimitiveType.LONG;
      case INT96 -> PrimitiveType.TIMESTAMP;
      case FLOAT -> PrimitiveType.FLOAT;
      case DOUBLE -> PrimitiveType.DOUBLE;
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> PrimitiveType.BINARY;
    };
  }

  /**
   * Describes the first column whose stored form is not one of Delta's, so that only a rewrite
   * makes it readable for every engine.
   */
  static Optional<String> needingRewrite(ParquetNode node) {
    if (!node.isLeaf()) {
      return node.children().stream().flatMap(child -> needingRewrite(child).stream()).findFirst();
    }
    StoredType stored = StoredType.of(node);
    String form =
        switch (stored.kind()) {
          case UUID -> "UUIDs";
          case TIME -> "times of day";
          case HALF_FLOAT -> "16-bit floats";
          case INSTANT, LOCAL_TIMESTAMP -> stored.scale() == 9 ? "nanoseconds" : null;
          default -> null;
        };
    return Optional.ofNullable(form).map(held -> "the column " + node.path() + " holds " + held);
  }
}
