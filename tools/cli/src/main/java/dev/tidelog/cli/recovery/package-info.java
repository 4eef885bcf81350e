/** The commands that copy, verify and repair tables. */
@NullMarked
package dev.tidelog.cli.recovery;

import org.jspecify.annotations.NullMarked;
