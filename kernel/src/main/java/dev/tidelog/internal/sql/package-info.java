/** The syntax of SQL: text becomes a {@code Term}, whose names and types are not yet looked up. */
@NullMarked
package dev.tidelog.internal.sql;

import org.jspecify.annotations.NullMarked;
