/** Decides which partitions have expired, and drops them in one commit. */
@NullMarked
package dev.tidelog.internal.retention;

import org.jspecify.annotations.NullMarked;
