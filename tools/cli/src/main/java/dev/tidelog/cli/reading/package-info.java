/** The commands that look at a table and change nothing. */
@NullMarked
package dev.tidelog.cli.reading;

import org.jspecify.annotations.NullMarked;
