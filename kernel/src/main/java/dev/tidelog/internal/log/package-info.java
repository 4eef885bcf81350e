/**
 * A table's log: its files, and the state that they add up to.
 *
 * <p>{@code CommitLog} is the only way to a commit. A {@code LogListing} says which files there
 * are, and a {@code LogSegment} picks those that rebuild one version: a checkpoint, and the commits
 * after it. {@code StateLoader} replays a segment into a {@code LogState}, which holds the protocol
 * and the metadata, and streams the files through {@code FileReplay} when asked. {@code TableLog}
 * is a handle's memory of the newest state. Any file may be cleaned up or damaged while it is read,
 * so a reader confirms afterwards that what it rested on still stands, and else goes round by other
 * files.
 */
@NullMarked
package dev.tidelog.internal.log;

import org.jspecify.annotations.NullMarked;
