/**
 * What the recovery operations share, and the two that change a table's standing: adopt and
 * promote.
 */
@NullMarked
package dev.tidelog.internal.recovery;

import org.jspecify.annotations.NullMarked;
