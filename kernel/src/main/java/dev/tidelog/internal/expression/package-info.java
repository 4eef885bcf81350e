/** SQL expressions with Spark's semantics: parsing, binding, evaluation and data skipping. */
@NullMarked
package dev.tidelog.internal.expression;

import org.jspecify.annotations.NullMarked;
