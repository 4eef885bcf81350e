package dev.tidelog.internal.parquet;

import static dev.tidelog.internal.parquet.MalformedParquetException.require;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * A group or a leaf in a file's own schema.
 *
 * @param path the names from the root, joined by dots, for messages
 * @param definition the definition level at which this node is present
 * @param repetition how many repeated nodes lead here, this one included
 * @param firstColumn the position among the file's leaves of the first one at or under this node
 * @param endColumn the position after the last
 */
record ParquetNode(
    SchemaElement element,
    String path,
    List<ParquetNode> children,
    int definition,
    int repetition,
    int firstColumn,
    int endColumn) {
  private static final int MAX_DEPTH = 400;

  /** Builds the tree from the footer's depth-first list. */
  static ParquetNode root(List<SchemaElement> elements) {
    return parse(elements.iterator(), null, 0, 0);
  }

  private static ParquetNode parse(
      Iterator<SchemaElement> elements, @Nullable ParquetNode parent, int column, int depth) {
    require(elements.hasNext(), "the schema ends early");
    require(depth <= MAX_DEPTH, "the schema is nested more than " + MAX_DEPTH + " deep");
    SchemaElement element = elements.next();
    int definition = 0;
    int repetition = 0;
    String path = "";
    if (parent != null) {
      FieldRepetitionType kind = element.getRepetition_type();
      require(kind != null, "a column is neither required, optional nor repeated");
      definition = parent.definition + (kind == FieldRepetitionType.REQUIRED ? 0 : 1);
      repetition = parent.repetition + (kind == FieldRepetitionType.REPEATED ? 1 : 0);
      path = (depth == 1 ? "" : parent.path + ".") + element.getName();
    }
    boolean leaf = parent != null && element.isSetType() && element.getNum_children() == 0;
    int end = leaf ? column + 1 : column;
    var bare = new ParquetNode(element, path, List.of(), definition, repetition, column, end);
    List<ParquetNode> children = new ArrayList<>();
    for (int i = 0; i < element.getNum_children(); i++) {
      children.add(parse(elements, bare, end, depth + 1));
      end = children.get(i).endColumn;
    }
    return new ParquetNode(element, path, children, definition, repetition, column, end);
  }

  String name() {
    return element.getName();
  }

  boolean isLeaf() {
    return children.isEmpty() && endColumn > firstColumn;
  }

  boolean isRepeated() {
    return element.getRepetition_type() == FieldRepetitionType.REPEATED;
  }

  Type physical() {
    return element.getType();
  }

  boolean holdsBytes() {
    return physical() == Type.BYTE_ARRAY || physical() == Type.FIXED_LEN_BYTE_ARRAY;
  }

  /** Returns the bytes in a plain value, or 0 where that is not a fixed whole number. */
  int width() {
    return switch (physical()) {
      case BOOLEAN, BYTE_ARRAY -> 0;
      case INT32, FLOAT -> 4;
      case INT64, DOUBLE -> 8;
      case INT96 -> 12;
      case FIXED_LEN_BYTE_ARRAY -> element.getType_length();
    };
  }

  @Nullable ParquetNode child(String name) {
    for (ParquetNode child : children) {
      if (child.name().equals(name)) {
        return child;
      }
    }
    return null;
  }

  @Nullable ParquetNode childInAnyCase(String name) {
    ParquetNode exact = child(name);
    return exact != null
        ? exact
        : children.stream()
            .filter(child -> child.name().equalsIgnoreCase(name))
            .findFirst()
            .orElse(null);
  }

  /** Tells whether another node has the same names, ids, types and nesting, all the way down. */
  boolean hasLayoutOf(ParquetNode other) {
    return element.equals(other.element)
        && IntStream.range(0, children.size())
            .allMatch(i -> children.get(i).hasLayoutOf(other.children.get(i)));
  }

  /** Returns the first leaf at or under this node, which must have one. */
  ParquetNode firstLeaf() {
    for (ParquetNode child : children) {
      if (child.endColumn > child.firstColumn) {
        return child.firstLeaf();
      }
    }
    return this;
  }

  /** Tells whether this group only wraps a repeated node, as a list or a map does. */
  boolean wrapsRepeated() {
    return children.size() == 1 && children.get(0).isRepeated();
  }

  boolean isList() {
    return wrapsRepeated()
        && (element.getConverted_type() == ConvertedType.LIST
            || (element.isSetLogicalType() && element.getLogicalType().isSetLIST()));
  }

  boolean isMap() {
    return wrapsRepeated()
        && (element.getConverted_type() == ConvertedType.MAP
            || element.getConverted_type() == ConvertedType.MAP_KEY_VALUE
            || (element.isSetLogicalType() && element.getLogicalType().isSetMAP()));
  }

  /** Returns a list's element. In the legacy two-level layouts it is the repeated node itself. */
  ParquetNode listElement() {
    ParquetNode repeated = children.get(0);
    boolean twoLevel =
        repeated.children.size() != 1
            || repeated.children.get(0).isRepeated()
            || repeated.name().equals("array")
            || repeated.name().equals(name() + "_tuple");
    return twoLevel ? repeated : repeated.children.get(0);
  }
}
