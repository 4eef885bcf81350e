package dev.tidelog.internal.parquet;

import static dev.tidelog.internal.parquet.MalformedParquetException.require;

import dev.tidelog.internal.column.ListVector;
import dev.tidelog.internal.column.StructVector;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** Matches wanted types with a file's nodes, and gathers the leaves that must be read for them. */
final class ReadPlanner {

  private final ColumnMapping mapping;
  private final LegacyCalendar calendar;

  /** The leaves to read. An assembler finds its reader at the same position. */
  private final List<ParquetNode> leaves = new ArrayList<>();

  ReadPlanner(ColumnMapping mapping, LegacyCalendar calendar) {
    this.mapping = mapping;
    this.calendar = calendar;
  }

  List<ParquetNode> leaves() {
    return leaves;
  }

  Assembler[] members(ParquetNode group, Schema wanted, VectorLevels slots) {
    FieldFinder finder = new FieldFinder(group, mapping);
    Assembler[] members = new Assembler[wanted.size()];
    for (int i = 0; i < members.length; i++) {
      Field field = wanted.field(i);
      ParquetNode node = finder.find(field);
      members[i] = node == null ? Assembler.MISSING : field(node, field.type(), slots);
    }
    return members;
  }

  /** A repeated node outside any list group is itself a list that cannot be null. */
  private Assembler field(ParquetNode node, DataType wanted, VectorLevels slots) {
    if (!node.isRepeated() || node.endColumn() == node.firstColumn()) {
      return value(node, wanted, slots);
    }
    if (wanted instanceof ArrayType array) {
      return list(
          node,
          array,
          slots,
          () -> List.of(value(node, array.element(), VectorLevels.elementsOf(node))));
    }
    throw mismatch(node, wanted);
  }

  private Assembler value(ParquetNode node, DataType wanted, VectorLevels slots) {
    if (wanted == PrimitiveType.VOID
        || node.endColumn() == node.firstColumn()
        || (node.isLeaf() && StoredType.of(node).kind() == StoredType.Kind.ALWAYS_NULL)) {
      return Assembler.MISSING;
    }
    if (node.isLeaf()) {
      Conversion conversion = LeafConversions.find(node, wanted, calendar);
      if (conversion != null) {
        return leaf(node, conversion, slots);
      }
    } else if (wanted instanceof Schema struct && !node.isList() && !node.isMap()) {
      return struct(node, struct, slots, () -> members(node, struct, slots));
    } else if (wanted instanceof ArrayType array && node.wrapsRepeated()) {
      ParquetNode repeated = node.children().get(0);
      ParquetNode element = elementOf(node, array.element());
      return list(
          repeated,
          array,
          slots,
          () -> List.of(value(element, array.element(), VectorLevels.elementsOf(repeated))));
    } else if (wanted instanceof MapType map && node.wrapsRepeated()) {
      return map(node.children().get(0), map, slots);
    } else if (wanted == PrimitiveType.VARIANT && node.child("metadata") != null) {
      return VariantAssembly.plan(this, node, slots);
    }
    throw mismatch(node, wanted);
  }

  /** Where the names mislead about the layout, the wanted type can settle it. */
  private static ParquetNode elementOf(ParquetNode list, DataType wanted) {
    ParquetNode repeated = list.children().get(0);
    if (repeated.children().size() != 1 || repeated.children().get(0).isRepeated()) {
      return repeated;
    }
    ParquetNode only = repeated.children().get(0);
    if (!(wanted instanceof Schema)) {
      return only;
    }
    return only.isLeaf() ? repeated : list.listElement();
  }

  private static MalformedParquetException mismatch(ParquetNode node, DataType wanted) {
    return new MalformedParquetException(
        "the column %s holds %s, which cannot be read as %s"
            .formatted(node.path(), SchemaInference.field(node), wanted));
  }

  Assembler leaf(ParquetNode node, Conversion conversion, VectorLevels slots) {
    int index = leaves.size();
    leaves.add(node);
    return (readers, count) -> {
      LeafReader reader = readers[index];
      if (reader.valueCount == 0) {
        return Vector.nulls(count);
      }
      boolean[] nulls = slots.nulls(reader, node.definition(), count);
      int present = count;
      for (int i = 0; nulls != null && i < count; i++) {
        present -= nulls[i] ? 1 : 0;
      }
      require(present == reader.valueCount, "a page has levels that its schema does not allow");
      return conversion.vector(reader.values, present, nulls);
    };
  }

  Assembler struct(
      ParquetNode node, Schema schema, VectorLevels slots, Supplier<Assembler[]> planning) {
    int first = leaves.size();
    Assembler[] members = planning.get();
    ensureLeafSince(first, node);
    return (readers, count) -> {
      if (readers[first].staysBelow(node.definition())) {
        return Vector.nulls(count);
      }
      Vector[] vectors = new Vector[members.length];
      for (int i = 0; i < vectors.length; i++) {
        vectors[i] = members[i].assemble(readers, count);
      }
      boolean[] nulls = slots.nulls(readers[first], node.definition(), count);
      return new StructVector(schema, count, vectors, nulls);
    };
  }

  /** Plans an array, given the plan for its elements, or a map, given those for keys and values. */
  Assembler list(
      ParquetNode repeated, DataType type, VectorLevels slots, Supplier<List<Assembler>> planning) {
    int first = leaves.size();
    List<Assembler> children = planning.get();
    ensureLeafSince(first, repeated);
    return (readers, count) -> {
      int[] offsets = slots.offsets(readers[first], VectorLevels.elementsOf(repeated), count);
      Vector[] vectors = new Vector[children.size()];
      Arrays.setAll(vectors, i -> children.get(i).assemble(readers, offsets[count]));
      return new ListVector(
          type,
          count,
          offsets,
          vectors,
          slots.nulls(readers[first], repeated.definition() - 1, count));
    };
  }

  private Assembler map(ParquetNode pairs, MapType wanted, VectorLevels slots) {
    List<ParquetNode> pair = pairs.children();
    if (pair.isEmpty() || pair.size() > 2) {
      throw mismatch(pairs, wanted);
    }
    VectorLevels inner = VectorLevels.elementsOf(pairs);
    return list(
        pairs,
        wanted,
        slots,
        () ->
            List.of(
                field(pair.get(0), wanted.key(), inner),
                pair.size() == 2 ? field(pair.get(1), wanted.value(), inner) : Assembler.MISSING));
  }

  /** A group's nulls and lengths show only in a leaf, so one is read even if none is wanted. */
  private void ensureLeafSince(int first, ParquetNode group) {
    if (leaves.size() == first) {
      leaves.add(group.firstLeaf());
    }
  }
}
