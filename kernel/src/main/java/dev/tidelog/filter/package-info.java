/** Conditions on rows, for scans, deletes and overwrites. */
@NullMarked
package dev.tidelog.filter;

import org.jspecify.annotations.NullMarked;
