/** A table's columns and their types. */
@NullMarked
package dev.tidelog.schema;

import org.jspecify.annotations.NullMarked;
