package dev.tidelog.internal.action;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code cdc} action: a file of the rows that its commit changed. */
public record ChangeFile(
    String path, Map<String, @Nullable String> partitionValues, long size, Map<String, String> tags)
    implements Action {
  /** The column of such a file that says how each row changed. */
  public static final String CHANGE_TYPE = "_change_type";
}
