/**
 * The commands that keep a table small without losing history that is still wanted. The library
 * plans and deletes; a dry run prints the plan in the same form as the real report. A file that the
 * store would not delete fails the command after the report is printed, and in {@code maintain} one
 * table's failure never stops the others.
 */
@NullMarked
package dev.tidelog.cli.housekeeping;

import org.jspecify.annotations.NullMarked;
