package dev.tidelog.internal.recovery.audit;

import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.recovery.NeededFile;
import org.jspecify.annotations.Nullable;

/**
 * A file, and versions that cannot be read without it. A file may be needed more than once.
 *
 * @param vector for a deletion vector file, the part of it that is needed
 */
public record Need(NeededFile file, VersionRange versions, @Nullable DeletionVector vector) {}
