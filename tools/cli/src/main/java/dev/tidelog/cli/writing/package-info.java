/** The commands that create a table or commit to it. */
@NullMarked
package dev.tidelog.cli.writing;

import org.jspecify.annotations.NullMarked;
