/**
 * The syntax of SQL, with no knowledge of tables or of Tidelog's types. {@code SqlSyntax} is the
 * way in. It runs the grammar {@code Sql.g4} over a {@code SourceText}, and the rules call {@code
 * GrammarActions} to build plain values: a {@code Term} for an expression, a {@code ColumnSyntax}
 * for a column, a {@code PolicySyntax} for a policy statement. Names and types are not looked up
 * here. The first fault or passed limit ends the parse with a {@code SyntaxException}, which the
 * caller words for its user.
 *
 * <p>Loading the grammar takes time, so only text that a user wrote, or that a table stores as SQL,
 * may come here.
 */
@NullMarked
package dev.tidelog.internal.sql;

import org.jspecify.annotations.NullMarked;
