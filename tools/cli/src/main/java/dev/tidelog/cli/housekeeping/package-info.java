/** The commands that keep a table small without losing history that is still wanted. */
@NullMarked
package dev.tidelog.cli.housekeeping;

import org.jspecify.annotations.NullMarked;
