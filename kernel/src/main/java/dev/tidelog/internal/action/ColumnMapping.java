package dev.tidelog.internal.action;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.schema.Field;
import java.util.Locale;

/** How a table's columns are found in its data files, statistics and partition values. */
public enum ColumnMapping {
  NONE,
  NAME,
  ID;

  public static final String PHYSICAL_NAME = "delta.columnMapping.physicalName";
  public static final String FIELD_ID = "delta.columnMapping.id";
  public static final String MAX_FIELD_ID = "delta.columnMapping.maxColumnId";

  /** Returns the mode in force. The property counts only where the protocol has the feature. */
  public static ColumnMapping of(Protocol protocol, Metadata metadata) {
    String mode = metadata.configuration().get(TableProperties.COLUMN_MAPPING_MODE);
    boolean supported =
        protocol.minReaderVersion() == 2
            || protocol.readerFeatures().contains(TableFeature.COLUMN_MAPPING.featureName())
            || protocol.supports(TableFeature.COLUMN_MAPPING);
    if (mode == null || !supported) {
      return NONE;
    }
    try {
      return valueOf(mode.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw new TidelogException(
          ErrorCode.UNSUPPORTED_FEATURE,
          "The column mapping mode '"
              + mode
              + "' is not none, name or id. Use an engine that supports it.",
          e);
    }
  }

  /** Returns the name under which files, statistics and partition values know a field. */
  public String physicalName(Field field) {
    return this == NONE ? field.name() : field.metadata().text(PHYSICAL_NAME).orElse(field.name());
  }
}
