/**
 * The commands that create a table or commit to it. Each makes at most one commit, and {@code
 * WriteOutput} reports it under the same keys. {@code append} and {@code overwrite} share {@code
 * LoadCommand}: it turns the flags into the loader's options, creates the table with its rows if
 * there is none, and otherwise fits the files to the table's schema.
 */
@NullMarked
package dev.tidelog.cli.writing;

import org.jspecify.annotations.NullMarked;
