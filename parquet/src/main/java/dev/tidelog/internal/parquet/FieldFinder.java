package dev.tidelog.internal.parquet;

import dev.tidelog.schema.Field;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Finds a table's fields among the children of one group in a file. */
final class FieldFinder {
  private final ParquetNode group;
  private final ColumnMapping mapping;
  private final Map<String, ParquetNode> byName = new HashMap<>();
  private final Map<Long, ParquetNode> byId = new HashMap<>();

  FieldFinder(ParquetNode group, ColumnMapping mapping) {
    this.group = group;
    this.mapping = mapping;
    for (ParquetNode child : group.children()) {
      if (byName.put(child.name(), child) != null) {
        throw new MalformedParquetException("it has two columns named " + child.path());
      }
      if (child.element().isSetField_id()) {
        byId.put((long) child.element().getField_id(), child);
      }
    }
  }

  @Nullable ParquetNode find(Field field) {
    OptionalLong id =
        mapping == ColumnMapping.ID
            ? field.metadata().number(ColumnMapping.FIELD_ID)
            : OptionalLong.empty();
    if (id.isPresent() && !byId.isEmpty()) {
      return byId.get(id.getAsLong());
    }
    if (id.isPresent() && group.path().isEmpty()) {
      throw new MalformedParquetException("the table maps columns by id, and the file has no ids");
    }
    String name = mapping.physicalName(field);
    ParquetNode exact = byName.get(name);
    return exact != null ? exact : inAnyCase(name);
  }

  private @Nullable ParquetNode inAnyCase(String name) {
    ParquetNode found = null;
    for (ParquetNode child : group.children()) {
      if (child.name().equalsIgnoreCase(name)) {
        if (found != null) {
          throw new MalformedParquetException(
              "the column " + name + " could be " + found.path() + " or " + child.path());
        }
        found = child;
      }
    }
    return found;
  }
}
