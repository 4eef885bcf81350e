package dev.tidelog.internal.parquet;

import dev.tidelog.schema.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a field that is not a struct and lies in no array or map.
 *
 * @param path the names in the file, from the top
 * @param min the least value in a row's form, NaN apart; null if unknown or if there is none
 * @param nullCount the rows in which the field or a struct around it is null; -1 if unknown
 */
public record LeafStatistics(
    List<String> path,
    DataType type,
    @Nullable Object min,
    @Nullable Object max,
    long nullCount,
    boolean mayHoldNaN) {}
