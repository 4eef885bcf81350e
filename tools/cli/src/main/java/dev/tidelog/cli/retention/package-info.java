/** The commands that set a retention policy and drop the partitions that it has expired. */
@NullMarked
package dev.tidelog.cli.retention;

import org.jspecify.annotations.NullMarked;
