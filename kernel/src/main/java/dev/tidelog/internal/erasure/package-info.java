/**
 * Erasing rows from every file of a table, for a legal request.
 *
 * <p>A log is one chain, and no commit is ever edited. So if {@code Traces} finds anything of the
 * rows in it, {@code Erasure} rewrites the live files without them, commits an empty version, and
 * gives up all history before that one. {@code Sweep} writes that version's checkpoint without
 * tombstones, and deletes the older data files and then the older log. {@code Strays} are the files
 * that no log names; each goes only if it may hold the rows. Nothing here writes the filter
 * anywhere, so resuming takes the same filter again.
 */
@NullMarked
package dev.tidelog.internal.erasure;

import org.jspecify.annotations.NullMarked;
