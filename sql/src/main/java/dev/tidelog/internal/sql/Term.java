package dev.tidelog.internal.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression as it was written, before its names and types are looked up. */
public sealed interface Term {
  /** A column, or a field inside one. */
  record Name(List<String> parts) implements Term {}

  /** A value. */
  record Literal(@Nullable Object value) implements Term {}

  /** A conversion to the type of a given name. */
  record Cast(Term operand, String type) implements Term {}

  /** An operator, or a function by its lower-case name. */
  record Call(String function, List<Term> arguments) implements Term {}

  /** Two or more values in brackets, such as {@code (a, b)}. */
  record Tuple(List<Term> elements) implements Term {}
}
