/** Reads a version's rows and a range's changes from data files. */
@NullMarked
package dev.tidelog.internal.scan;

import org.jspecify.annotations.NullMarked;
