/** Rows and their values. */
@NullMarked
package dev.tidelog.data;

import org.jspecify.annotations.NullMarked;
