/** How people spell numbers and dates, and how a column's values settle which spelling is meant. */
@NullMarked
package dev.tidelog.cli.spelling;

import org.jspecify.annotations.NullMarked;
