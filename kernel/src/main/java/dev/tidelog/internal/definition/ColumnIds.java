package dev.tidelog.internal.definition;

import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.internal.rows.SchemaFields;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** The ids and physical names of column mapping. */
final class ColumnIds {
  private ColumnIds() {}

  /** Returns a field without what ties it to another table's files. */
  static Field stripped(Field field) {
    return unmapped(field.withMetadata(field.metadata().without("delta.typeChanges")));
  }

  static Field unmapped(Field field) {
    return field.withMetadata(
        field
            .metadata()
            .without(ColumnMapping.FIELD_ID)
            .without(ColumnMapping.PHYSICAL_NAME)
            .without("delta.columnMapping.nested.ids"));
  }

  /** Gives each field that has no id one that was never used, and a physical name. */
  static Metadata assign(Metadata metadata, Function<Field, String> physicalName) {
    long inSchema =
        SchemaFields.allFields(metadata.schema()).stream()
            .mapToLong(field -> field.metadata().number(ColumnMapping.FIELD_ID).orElse(0))
            .max()
            .orElse(0);
    long before =
        Math.max(
            inSchema,
            Objects.requireNonNullElse(
                TableProperties.number(metadata, ColumnMapping.MAX_FIELD_ID), 0L));
    AtomicLong last = new AtomicLong(before);
    Schema schema =
        SchemaFields.mapFields(
            metadata.schema(),
            field ->
                field.metadata().keys().contains(ColumnMapping.FIELD_ID)
                    ? field
                    : field.withMetadata(
                        field
                            .metadata()
                            .with(ColumnMapping.FIELD_ID, last.incrementAndGet())
                            .with(
                                ColumnMapping.PHYSICAL_NAME,
                                field
                                    .metadata()
                                    .text(ColumnMapping.PHYSICAL_NAME)
                                    .orElseGet(() -> physicalName.apply(field)))));
    return last.get() == before
        ? metadata
        : metadata
            .withChangedSchema(schema)
            .withProperty(ColumnMapping.MAX_FIELD_ID, last.toString());
  }
}
