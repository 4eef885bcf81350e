package dev.tidelog.internal.parquet;

import dev.tidelog.internal.parquet.StoredType.Kind;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.PrimitiveType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Reads a row group's statistics, and trusts only those whose order is certain. */
final class FooterStatistics {
  private FooterStatistics() {}

  static boolean mayHaveValues(Footer footer, int group, ParquetNode node) {
    for (int column = node.firstColumn(); column < node.endColumn(); column++) {
      ColumnMetaData chunk = footer.chunk(group, column);
      if (nullCount(chunk) != chunk.getNum_values()) {
        return true;
      }
    }
    return false;
  }

  static boolean haveSameNulls(Footer footer, int group, ParquetNode one, ParquetNode other) {
    long nulls = nullCount(footer.chunk(group, one.firstColumn()));
    return nulls >= 0 && nulls == nullCount(footer.chunk(group, other.firstColumn()));
  }

  static boolean hasForbiddenNulls(Footer footer, int group, ParquetNode pairs) {
    List<ParquetNode> pair = pairs.children();
    if (pair.size() != 2
        || !pair.stream()
            .allMatch(node -> node.isLeaf() && node.definition() == pairs.definition())) {
      return false;
    }
    long ofKeys = nullCount(footer.chunk(group, pair.get(0).firstColumn()));
    return ofKeys >= 0 && nullCount(footer.chunk(group, pair.get(1).firstColumn())) > ofKeys;
  }

  private static long nullCount(ColumnMetaData chunk) {
    return chunk.isSetStatistics() && chunk.getStatistics().isSetNull_count()
        ? chunk.getStatistics().getNull_count()
        : -1;
  }

  static LeafStatistics of(
      Footer footer, int group, ParquetNode leaf, DataType type, LegacyCalendar calendar)
      throws IOException {
    ColumnMetaData chunk = footer.chunk(group, leaf.firstColumn());
    Conversion conversion = LeafConversions.find(leaf, type, calendar);
    Object min = null;
    Object max = null;
    if (conversion != null && chunk.isSetStatistics() && keepsOrder(leaf, calendar)) {
      Statistics stored = chunk.getStatistics();
      if (stored.isSetMin_value() && stored.isSetMax_value() && hasTypeOrder(footer, leaf)) {
        min = decode(leaf, conversion, stored.getMin_value());
        max = decode(leaf, conversion, stored.getMax_value());
      } else if (!leaf.holdsBytes()) {
        // The older pair was sorted as signed bytes, which is right for numbers only.
        min = decode(leaf, conversion, stored.getMin());
        max = decode(leaf, conversion, stored.getMax());
      }
    }
    boolean usable = isUsable(min) && isUsable(max);
    return new LeafStatistics(
        List.copyOf(chunk.getPath_in_schema()),
        type,
        usable ? min : null,
        usable ? max : null,
        nullCount(chunk),
        type == PrimitiveType.FLOAT || type == PrimitiveType.DOUBLE);
  }

  private static boolean keepsOrder(ParquetNode leaf, LegacyCalendar calendar) {
    Kind kind = StoredType.of(leaf).kind();
    return leaf.physical() != Type.INT96
        && kind != Kind.UNSIGNED
        && kind != Kind.TIME
        && !(kind == Kind.INSTANT && calendar.plain());
  }

  private static boolean hasTypeOrder(Footer footer, ParquetNode leaf) {
    return footer.metadata().getColumn_ordersSize() == footer.root().endColumn()
        && footer.metadata().getColumn_orders().get(leaf.firstColumn()).isSetTYPE_ORDER();
  }

  /** NaN orders nothing, and text that was cut inside a character has lost its place. */
  private static boolean isUsable(@Nullable Object bound) {
    return bound != null
        && !(bound instanceof Number number && Double.isNaN(number.doubleValue()))
        && !(bound instanceof String text && text.indexOf(0xFFFD) >= 0);
  }

  static @Nullable Object decode(ParquetNode leaf, Conversion conversion, byte @Nullable [] bound)
      throws IOException {
    if (bound == null || (leaf.width() > 0 && bound.length != leaf.width())) {
      return null;
    }
    LeafValues one = new LeafValues(leaf, 1);
    if (leaf.holdsBytes()) {
      one.setSlice(0, bound, 0, bound.length);
    } else {
      ValueDecoder.of(leaf, Encoding.PLAIN, ByteBuffer.wrap(bound), 1, null).read(one, 0, 1);
    }
    return conversion.vector(one, 1, null).get(0);
  }
}
