/** Partition retention: the policy, the statements that set it, and what a run reports. */
@NullMarked
package dev.tidelog.retention;

import org.jspecify.annotations.NullMarked;
