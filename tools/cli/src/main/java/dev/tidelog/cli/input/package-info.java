/** Files as typed rows. A first pass learns types and spellings; a second converts. */
@NullMarked
package dev.tidelog.cli.input;

import org.jspecify.annotations.NullMarked;
