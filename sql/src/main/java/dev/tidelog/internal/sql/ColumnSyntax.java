package dev.tidelog.internal.sql;

import org.jspecify.annotations.Nullable;

/** A column, or a field of a struct, as it was written. */
public record ColumnSyntax(
    String name, TypeSyntax type, boolean nullable, @Nullable String comment) {}
