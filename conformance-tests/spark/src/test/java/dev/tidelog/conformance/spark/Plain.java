package dev.tidelog.conformance.spark;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidelog.data.Row;
import dev.tidelog.data.Variant;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.unsafe.types.VariantVal;
import scala.jdk.javaapi.CollectionConverters;

/** Values of either engine in one form that compares by content. Rows become lists. */
final class Plain {
  private static final ObjectMapper JSON = new ObjectMapper();

  private Plain() {}

  static List<Object> rows(Collection<?> rows) {
    return rows.stream().map(Plain::of).toList();
  }

  static Object of(Object value) {
    if (value instanceof Row row) {
      return IntStream.range(0, row.schema().size())
          .mapToObj(column -> of(row.get(column)))
          .toList();
    } else if (value instanceof org.apache.spark.sql.Row row) {
      return of(row.toSeq());
    } else if (value instanceof scala.collection.Seq<?> items) {
      return of(CollectionConverters.asJava(items));
    } else if (value instanceof scala.collection.Map<?, ?> entries) {
      return of(CollectionConverters.asJava(entries));
    } else if (value instanceof List<?> items) {
      return rows(items);
    } else if (value instanceof Map<?, ?> entries) {
      Map<Object, Object> plain = new HashMap<>();
      entries.forEach((key, item) -> plain.put(of(key), of(item)));
      return plain;
    } else if (value instanceof byte[] bytes) {
      return "0x" + HexFormat.of().formatHex(bytes);
    } else if (value instanceof Variant variant) {
      return json(variant.toJson());
    } else if (value instanceof VariantVal variant) {
      return json(variant.toJson(ZoneOffset.UTC));
    }
    return value;
  }

  private static Object json(String text) {
    try {
      return JSON.readTree(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
