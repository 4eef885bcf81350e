/**
 * Deleting data files that no recent version needs.
 *
 * <p>{@code FileHistory} says, by commit time, which files the window needs and which were removed
 * before it. {@code Vacuum} announces its intent, reads the pins and holds again, and lets
 * reachability turn a listing into garbage. {@code BatchedDeletion} deletes that, and between
 * batches spares what new commits name. Where the log cannot show that a file is old, it stays.
 */
@NullMarked
package dev.tidelog.internal.vacuum;

import org.jspecify.annotations.NullMarked;
