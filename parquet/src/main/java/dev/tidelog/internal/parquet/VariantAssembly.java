package dev.tidelog.internal.parquet;

import static dev.tidelog.internal.parquet.MalformedParquetException.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.data.Variant;
import dev.tidelog.internal.column.BytesVector;
import dev.tidelog.internal.column.ListVector;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.internal.column.VectorBuilder;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import org.apache.parquet.format.Type;
import org.apache.parquet.variant.ImmutableMetadata;
import org.apache.parquet.variant.VariantArrayBuilder;
import org.apache.parquet.variant.VariantBuilder;
import org.apache.parquet.variant.VariantObjectBuilder;
import org.jspecify.annotations.Nullable;

/** Reads variants, and puts shredded ones back together from their typed columns. */
final class VariantAssembly {
  private static final int VALUE = 0;
  private static final int TYPED = 1;
  private static final int METADATA = 2;

  /** The structs in here are only ever read by position. */
  private static final Schema UNNAMED = Schema.of();

  private VariantAssembly() {}

  static Assembler plan(ReadPlanner planner, ParquetNode group, VectorLevels slots) {
    Assembler stored = parts(planner, group, slots);
    return (leaves, count) -> {
      Vector parts = stored.assemble(leaves, count);
      VectorBuilder variants = VectorBuilder.of(PrimitiveType.VARIANT, count);
      for (int i = 0; i < count; i++) {
        variants.add(parts.isNull(i) ? null : variant(group, parts, i));
      }
      return variants.build();
    };
  }

  private static Assembler parts(ReadPlanner planner, ParquetNode group, VectorLevels slots) {
    require(!group.children().isEmpty(), "a shredded variant has a part that is not a group");
    ParquetNode typed = group.child("typed_value");
    return planner.struct(
        group,
        UNNAMED,
        slots,
        () ->
            new Assembler[] {
              bytes(planner, group.child("value"), slots),
              typed == null ? Assembler.MISSING : typed(planner, typed, slots),
              bytes(planner, group.child("metadata"), slots)
            });
  }

  private static Assembler bytes(
      ReadPlanner planner, @Nullable ParquetNode leaf, VectorLevels slots) {
    if (leaf == null) {
      return Assembler.MISSING;
    }
    require(leaf.isLeaf() && leaf.holdsBytes(), "a variant's value or metadata is not binary");
    return planner.leaf(leaf, LeafConversions.raw(leaf), slots);
  }

  private static Assembler typed(ReadPlanner planner, ParquetNode node, VectorLevels slots) {
    if (node.isLeaf()) {
      return planner.leaf(node, LeafConversions.raw(node), slots);
    }
    if (node.wrapsRepeated()) {
      ParquetNode repeated = node.children().get(0);
      return planner.list(
          repeated,
          ArrayType.of(UNNAMED),
          slots,
          () -> List.of(parts(planner, node.listElement(), VectorLevels.elementsOf(repeated))));
    }
    return planner.struct(
        node,
        UNNAMED,
        slots,
        () ->
            node.children().stream().map(f -> parts(planner, f, slots)).toArray(Assembler[]::new));
  }

  private static Variant variant(ParquetNode group, Vector parts, int index) {
    if (!(parts.member(METADATA).get(index) instanceof byte[] metadata)) {
      throw new MalformedParquetException("a variant in " + group.path() + " has no metadata");
    }
    if (parts.member(TYPED).isNull(index) && parts.member(VALUE).get(index) instanceof byte[] all) {
      return Variant.of(metadata, all);
    }
    VariantBuilder out = new VariantBuilder(new ImmutableMetadata(ByteBuffer.wrap(metadata)));
    append(group, parts, index, metadata, out);
    ByteBuffer encoded = out.encodedValue();
    byte[] value = new byte[encoded.remaining()];
    encoded.get(value);
    return Variant.of(metadata, value);
  }

  private static void append(
      ParquetNode group, Vector parts, int index, byte[] metadata, VariantBuilder out) {
    byte[] value = (byte[]) parts.member(VALUE).get(index);
    Vector typed = parts.member(TYPED);
    ParquetNode node = group.child("typed_value");
    if (node == null || typed.isNull(index)) {
      if (value == null) {
        out.appendNull();
      } else {
        out.appendEncodedValue(ByteBuffer.wrap(value));
      }
    } else if (node.isLeaf()) {
      appendScalar(node, typed, index, out);
    } else if (typed instanceof ListVector list) {
      VariantArrayBuilder array = out.startArray();
      for (int i = list.start(index); i < list.start(index + 1); i++) {
        append(node.listElement(), list.child(0), i, metadata, array);
      }
      out.endArray();
    } else {
      VariantObjectBuilder object = out.startObject();
      appendShreddedFields(node.children(), typed, index, metadata, object);
      if (value != null) {
        appendOtherFields(node, new org.apache.parquet.variant.Variant(value, metadata), object);
      }
      out.endObject();
    }
  }

  private static void appendShreddedFields(
      List<ParquetNode> fields,
      Vector typed,
      int index,
      byte[] metadata,
      VariantObjectBuilder out) {
    for (int i = 0; i < fields.size(); i++) {
      Vector field = typed.member(i);
      if (!field.member(VALUE).isNull(index) || !field.member(TYPED).isNull(index)) {
        out.appendKey(fields.get(i).name());
        append(fields.get(i), field, index, metadata, out);
      }
    }
  }

  private static void appendOtherFields(
      ParquetNode shredded, org.apache.parquet.variant.Variant rest, VariantObjectBuilder out) {
    for (int i = 0; i < rest.numObjectElements(); i++) {
      var field = rest.getFieldAtIndex(i);
      if (shredded.child(field.key) == null) {
        out.appendKey(field.key);
        out.appendEncodedValue(field.value.getValueBuffer());
      }
    }
  }

  private static void appendScalar(ParquetNode leaf, Vector raw, int index, VariantBuilder out) {
    StoredType stored = StoredType.of(leaf);
    if (raw instanceof BytesVector slices) {
      byte[] bytes = slices.copy(index);
      switch (stored.kind()) {
        case TEXT -> out.appendString(new String(bytes, UTF_8));
        case UUID -> out.appendUUID(LeafConversions.uuid(bytes));
        case DECIMAL -> out.appendDecimal(slices.decimal(index, stored.scale()));
        default -> out.appendBinary(ByteBuffer.wrap(bytes));
      }
      return;
    }
    long bits = raw.getLong(index);
    if (stored.isTimestamp()) {
      appendTimestamp(stored, bits, out);
      return;
    }
    switch (stored.kind()) {
      case DECIMAL -> out.appendDecimal(BigDecimal.valueOf(bits, stored.scale()));
      case DATE -> out.appendDate((int) bits);
      case TIME -> out.appendTime(bits);
      case PLAIN, SIGNED -> appendNumber(leaf.physical(), stored.size(), bits, out);
      default -> throw new MalformedParquetException(leaf.path() + " is not a variant's type");
    }
  }

  private static void appendTimestamp(StoredType stored, long ticks, VariantBuilder out) {
    require(stored.scale() != 3, "a variant's timestamp is in milliseconds");
    boolean instant = stored.kind() == StoredType.Kind.INSTANT;
    if (stored.scale() == 9 && instant) {
      out.appendTimestampNanosTz(ticks);
    } else if (stored.scale() == 9) {
      out.appendTimestampNanosNtz(ticks);
    } else if (instant) {
      out.appendTimestampTz(ticks);
    } else {
      out.appendTimestampNtz(ticks);
    }
  }

  private static void appendNumber(Type physical, int size, long bits, VariantBuilder out) {
    switch (physical) {
      case BOOLEAN -> out.appendBoolean(bits != 0);
      case FLOAT -> out.appendFloat(Float.intBitsToFloat((int) bits));
      case DOUBLE -> out.appendDouble(Double.longBitsToDouble(bits));
      case INT32 -> {
        switch (size) {
          case Byte.SIZE -> out.appendByte((byte) bits);
          case Short.SIZE -> out.appendShort((short) bits);
          default -> out.appendInt((int) bits);
        }
      }
      default -> out.appendLong(bits);
    }
  }
}
