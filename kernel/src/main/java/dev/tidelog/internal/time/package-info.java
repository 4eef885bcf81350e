/**
 * When each version was committed, and which version held at a time. Nothing else decides either.
 *
 * <p>From the version that {@code TimestampEnablement} names on, a commit carries its time. An
 * earlier one has the time that a seal or a replica's manifest recorded, or else its file's mtime,
 * raised until times rise: see {@code EarlyTimes}. {@code CommitTimes} joins the two for one state
 * of the table. Since times only rise, {@code TimeSearch} can bisect over versions. {@code
 * Timeline} is a handle's way in, and remembers the times that it has seen.
 */
@NullMarked
package dev.tidelog.internal.time;

import org.jspecify.annotations.NullMarked;
