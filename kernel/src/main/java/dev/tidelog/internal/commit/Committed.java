package dev.tidelog.internal.commit;

import dev.tidelog.history.Commit;
import dev.tidelog.internal.log.LogState;
import java.util.Optional;

/**
 * How a change ended.
 *
 * @param state the table after the commit, or the one in which there was nothing to do
 * @param commit empty if there was nothing to do, or the application had already written this
 */
public record Committed(LogState state, Optional<Commit> commit) {}
