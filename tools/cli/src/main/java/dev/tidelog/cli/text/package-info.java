/** Text for people and JSON for scripts, safe to print whatever a table holds. */
@NullMarked
package dev.tidelog.cli.text;

import org.jspecify.annotations.NullMarked;
