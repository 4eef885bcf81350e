/** Commits and their times. */
@NullMarked
package dev.tidelog.history;

import org.jspecify.annotations.NullMarked;
