package dev.tidelog.retention;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.sql.PolicySyntax;
import dev.tidelog.internal.sql.SqlSyntax;
import dev.tidelog.internal.sql.SyntaxException;
import java.util.List;
import java.util.Optional;

/**
 * A parsed {@code ALTER TABLE … SET POLICY} or {@code UNSET POLICY} statement.
 *
 * <pre>
 * ALTER TABLE delta.`/data/t` SET POLICY (RETENTION=30D AT TIME ZONE '+05:30')
 *     ON COLUMN day WHERE PATTERN='yyyy-MM-dd'
 * ALTER TABLE db.t UNSET POLICY (RETENTION)
 * </pre>
 *
 * @param table the parts of the table's name, unquoted
 * @param policy the policy to store, or empty to remove the stored one
 */
public record PolicyStatement(List<String> table, Optional<RetentionPolicy> policy) {
  private static final String SYNTAX =
      "ALTER TABLE delta.`PATH` SET POLICY (RETENTION=30D [AT TIME ZONE 'ZONE'])"
          + " [ON COLUMN NAME | ON COLUMNS (NAME, ...)] [WHERE PATTERN='PATTERN'], or ALTER TABLE delta.`PATH` UNSET POLICY"
          + " (RETENTION).";

  private static final int MAX_LENGTH = 65_536;
  private static final int MAX_SHOWN = 40;

  /** Copies the name. */
  public PolicyStatement {
    table = List.copyOf(table);
  }

  /** Tells whether SQL starts as a policy statement. It never fails, whatever the text. */
  public static boolean matches(String sql) {
    return SqlSyntax.startsAsPolicy(sql);
  }

  /**
   * Parses a statement in any letter case. Other SQL fails with {@code INVALID_INPUT}, and a faulty
   * policy with {@code INVALID_POLICY}.
   */
  public static PolicyStatement parse(String sql) {
    if (sql.length() > MAX_LENGTH) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "The statement is longer than " + MAX_LENGTH + " characters. Give one policy statement.");
    }
    if (!matches(sql)) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT, "This is not a policy statement. Write " + SYNTAX);
    }
    try {
      PolicySyntax statement = SqlSyntax.policy(sql);
      return new PolicyStatement(
          statement.table(),
          Optional.ofNullable(statement.retention()).map(PolicyStatement::policy));
    } catch (SyntaxException e) {
      int at = e.position();
      String found =
          at < sql.length()
              ? "found: " + sql.substring(at, Math.min(sql.length(), at + MAX_SHOWN))
              : "the statement ends";
      throw new TidelogException(
          ErrorCode.INVALID_POLICY,
          "Expected %s at character %s, but %s. Write %s"
              .formatted(e.subject(), at + 1, found, SYNTAX));
    }
  }

  /** Returns the path of a table written {@code delta.`PATH`}, or empty for a catalog's name. */
  public Optional<String> path() {
    return table.size() == 2 && table.get(0).equalsIgnoreCase("delta")
        ? Optional.of(table.get(1))
        : Optional.empty();
  }

  private static RetentionPolicy policy(PolicySyntax.Retention clauses) {
    RetentionPolicy policy =
        RetentionPolicy.keep(count(clauses.count()), Granularity.parse(clauses.unit()));
    policy = clauses.zone() == null ? policy : policy.inZone(clauses.zone());
    policy = clauses.columns().isEmpty() ? policy : policy.onColumns(clauses.columns());
    return clauses.pattern() == null ? policy : policy.withPattern(clauses.pattern());
  }

  private static int count(String digits) {
    try {
      return Integer.parseInt(digits);
    } catch (NumberFormatException e) {
      throw new TidelogException(
          ErrorCode.INVALID_POLICY,
          "The retention count " + digits + " is out of range. Give a number such as 30.",
          e);
    }
  }
}
