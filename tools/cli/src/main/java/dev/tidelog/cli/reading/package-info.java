/**
 * The commands that look at a table and change nothing. Each opens the table, resolves a version or
 * a range of them from its options, and prints what it finds there. Rows, files and history stream,
 * so a long list needs no more memory than a short one.
 */
@NullMarked
package dev.tidelog.cli.reading;

import org.jspecify.annotations.NullMarked;
