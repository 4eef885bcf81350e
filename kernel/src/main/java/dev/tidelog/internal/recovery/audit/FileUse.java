package dev.tidelog.internal.recovery.audit;

import dev.tidelog.internal.action.DataSchema;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.reachability.NeededFile;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A file, with what it takes to read it as a scan would.
 *
 * @param vector for a deletion vector file, the part of it that is read
 * @param schema for a Parquet file, the table's, unless the log is too damaged to give it
 */
public record FileUse(NeededFile file, @Nullable DeletionVector vector, @Nullable DataSchema schema)
    implements Serializable {}
