package dev.tidelog.internal.sql;

import java.util.List;

/** A statement that changes one table, as it was written. */
public sealed interface StatementSyntax permits ChangeSyntax, AlterSyntax {
  /** Returns the parts of the table's name, unquoted. */
  List<String> table();
}
