package dev.tidelog.internal.scan;

import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.Protocol;
import dev.tidelog.internal.expression.TypeRules;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells whether files written under one definition of a table can be read under a later one. */
public final class SchemaEvolution {

  private final ColumnMapping then;
  private final ColumnMapping now;

  private SchemaEvolution(ColumnMapping then, ColumnMapping now) {
    this.then = then;
    this.now = now;
  }

  /** Columns may have been added, renamed or widened, but not dropped or partitioned anew. */
  public static boolean isReadable(Protocol oldProtocol, Metadata old, LogState reader) {
    var evolution = new SchemaEvolution(old.columnMapping(oldProtocol), reader.columnMapping());
    return partitions(old, evolution.then).equals(partitions(reader.metadata(), evolution.now))
        && evolution.isReadable(old.schema(), reader.metadata().schema());
  }

  private static Set<String> partitions(Metadata table, ColumnMapping mapping) {
    return table.partitionColumns().stream()
        .map(name -> storedName(table.schema().field(name), mapping))
        .collect(Collectors.toSet());
  }

  private static String storedName(Field field, ColumnMapping mapping) {
    return mapping.physicalName(field).toLowerCase(Locale.ROOT);
  }

  private boolean isReadable(DataType old, DataType wanted) {
    if (old instanceof Schema before && wanted instanceof Schema after) {
      Map<String, DataType> types = new HashMap<>();
      after.fields().forEach(field -> types.put(storedName(field, now), field.type()));
      for (Field field : before.fields()) {
        DataType type = types.get(storedName(field, then));
        if (type == null || !isReadable(field.type(), type)) {
          return false;
        }
      }
      return true;
    }
    if (old instanceof ArrayType before && wanted instanceof ArrayType after) {
      return isReadable(before.element(), after.element());
    }
    if (old instanceof MapType before && wanted instanceof MapType after) {
      return isReadable(before.key(), after.key()) && isReadable(before.value(), after.value());
    }
    return old.equals(wanted) || old == PrimitiveType.VOID || TypeRules.widens(old, wanted);
  }
}
