package dev.tidelog.internal.follow;

import dev.tidelog.data.ColumnBatches;
import dev.tidelog.history.Commit;
import dev.tidelog.history.Cursor;
import dev.tidelog.internal.log.LogState;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * One version as a follower gets it.
 *
 * @param state the table after it. Only its protocol, metadata and mark are kept up.
 * @param rows reads the snapshot or the changes, anew each time
 * @param replaced reads the rows of the version before, if this step takes the place of them all
 */
public record Step(
    LogState state,
    Cursor cursor,
    Commit commit,
    boolean isSnapshot,
    boolean changesSchema,
    Supplier<ColumnBatches> rows,
    Optional<Supplier<ColumnBatches>> replaced) {}
