package dev.tidelog.internal.action;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code cdc} action: a file of the rows that its commit changed. */
public record ChangeFile(
    String path, Map<String, @Nullable String> partitionValues, long size, Map<String, String> tags)
    implements Action {}
