/**
 * The record that makes a table a replica.
 *
 * <p>A copy writes the manifest, and a promotion ends its claim on the table. It lies below the
 * log, since a replay must know a replica's holes, a question about time its recorded times, and a
 * commit that the table takes none.
 */
@NullMarked
package dev.tidelog.internal.replica;

import org.jspecify.annotations.NullMarked;
