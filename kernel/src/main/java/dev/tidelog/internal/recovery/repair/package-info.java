/** Mends a table from its own commits and from a healthy copy, keeping whatever it replaces. */
@NullMarked
package dev.tidelog.internal.recovery.repair;

import org.jspecify.annotations.NullMarked;
