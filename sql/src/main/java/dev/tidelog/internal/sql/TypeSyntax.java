package dev.tidelog.internal.sql;

import java.util.List;

/** A type as it was written. */
public sealed interface TypeSyntax {
  /** What an error says was expected in place of something that is no type. */
  String EXAMPLES = "a type such as long, double, string, date, timestamp or decimal(10,2)";

  /**
   * A word with up to two sizes, such as {@code decimal(10,2)}. It may name no type at all.
   *
   * @param name in lower case
   * @param position the offset of the word in the text
   */
  record Named(String name, List<Integer> sizes, int position) implements TypeSyntax {}

  record ArrayOf(TypeSyntax element) implements TypeSyntax {}

  record MapOf(TypeSyntax key, TypeSyntax value) implements TypeSyntax {}

  record StructOf(List<ColumnSyntax> fields) implements TypeSyntax {}
}
