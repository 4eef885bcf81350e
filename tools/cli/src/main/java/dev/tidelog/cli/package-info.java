/** The {@code tidelog} command: its entry point, and the list of its commands. */
@NullMarked
package dev.tidelog.cli;

import org.jspecify.annotations.NullMarked;
