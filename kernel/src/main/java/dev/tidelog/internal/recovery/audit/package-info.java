/** Judges a table, alone or against its source, in one pass over its log. Nothing here writes. */
@NullMarked
package dev.tidelog.internal.recovery.audit;

import org.jspecify.annotations.NullMarked;
