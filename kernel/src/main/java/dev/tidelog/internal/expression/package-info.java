/**
 * SQL expressions with Spark's semantics. {@code Binder} turns a parsed term or a {@code Filter}
 * into an {@code Expression}: it finds each column in a schema, checks the types, and adds the
 * casts that Spark would. An expression then evaluates to a value, or to null for SQL's unknown. A
 * condition selects the rows of a whole batch through {@code BatchEvaluation}. What cannot be
 * evaluated exactly as Spark does is refused when it is bound.
 */
@NullMarked
package dev.tidelog.internal.expression;

import org.jspecify.annotations.NullMarked;
