package dev.tidelog.retention;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import java.util.ArrayList;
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
  static final String SYNTAX =
      "ALTER TABLE delta.`PATH` SET POLICY (RETENTION=30D [AT TIME ZONE 'ZONE'])"
          + " [ON COLUMN NAME [WHERE PATTERN='PATTERN']], or ALTER TABLE delta.`PATH` UNSET POLICY"
          + " (RETENTION).";

  private static final int MAX_LENGTH = 65_536;

  /** Copies the name. */
  public PolicyStatement {
    table = List.copyOf(table);
  }

  /** Tells whether SQL starts as a policy statement. It never fails, whatever the text. */
  public static boolean matches(String sql) {
    StatementCursor tokens = new StatementCursor(sql);
    return !tableName(tokens).isEmpty()
        && (tokens.accept("SET") || tokens.accept("UNSET"))
        && tokens.accept("POLICY");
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
    StatementCursor tokens = new StatementCursor(sql);
    List<String> table = tableName(tokens);
    Optional<RetentionPolicy> policy = Optional.empty();
    if (tokens.accept("UNSET")) {
      tokens.expect("POLICY", "(", "RETENTION", ")");
    } else {
      tokens.expect("SET", "POLICY", "(", "RETENTION", "=");
      policy = Optional.of(policy(tokens));
    }
    tokens.accept(";");
    if (!tokens.atEnd()) {
      throw tokens.expected("the end");
    }
    return new PolicyStatement(table, policy);
  }

  /** Returns the path of a table written {@code delta.`PATH`}, or empty for a catalog's name. */
  public Optional<String> path() {
    return table.size() == 2 && table.get(0).equalsIgnoreCase("delta")
        ? Optional.of(table.get(1))
        : Optional.empty();
  }

  private static List<String> tableName(StatementCursor tokens) {
    if (!tokens.accept("ALTER") || !tokens.accept("TABLE")) {
      return List.of();
    }
    List<String> parts = new ArrayList<>();
    do {
      Optional<String> part = tokens.name();
      if (part.isEmpty()) {
        return List.of();
      }
      parts.add(part.get());
    } while (tokens.accept("."));
    return parts;
  }

  private static RetentionPolicy policy(StatementCursor tokens) {
    String count = tokens.number().orElseThrow(() -> tokens.expected("a count"));
    String unit = tokens.letters().orElseThrow(() -> tokens.expected("the unit H, D, M or Y"));
    RetentionPolicy policy = RetentionPolicy.keep(count(count), Granularity.parse(unit));
    if (tokens.accept("AT")) {
      tokens.expect("TIME", "ZONE");
      policy = policy.inZone(tokens.text().orElseThrow(() -> tokens.expected("a quoted zone")));
    }
    policy = withColumnClause(policy, tokens);
    tokens.expect(")");
    return withColumnClause(policy, tokens);
  }

  private static RetentionPolicy withColumnClause(RetentionPolicy given, StatementCursor tokens) {
    RetentionPolicy policy = given;
    if (policy.column().isEmpty() && tokens.accept("ON")) {
      tokens.expect("COLUMN");
      policy = policy.onColumn(tokens.name().orElseThrow(() -> tokens.expected("a column")));
    }
    if (policy.pattern().isEmpty() && tokens.accept("WHERE")) {
      tokens.expect("PATTERN", "=");
      policy =
          policy.withPattern(tokens.text().orElseThrow(() -> tokens.expected("a quoted pattern")));
    }
    return policy;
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
