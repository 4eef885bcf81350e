/**
 * Rows from many threads to commits, exactly once. Each partition of the source has a {@code
 * PartitionBuffer}, which drops what it has seen and keeps the rest as columns. {@code RunningSink}
 * cuts all buffers at once, by size or age, and {@code BatchCommit} commits the pieces with their
 * offsets. A piece is committed only onto the offset from which it was cut, so neither a second
 * sink of the name nor a fail-over can double or skip a row. One batch is in flight at a time, and
 * one that fails for good ends the sink, since the next would commit offsets past it.
 */
@NullMarked
package dev.tidelog.internal.sink;

import org.jspecify.annotations.NullMarked;
