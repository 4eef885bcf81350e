package dev.tidelog.internal.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A policy statement as it was written.
 *
 * @param retention null for {@code UNSET POLICY}
 */
public record PolicySyntax(List<String> table, @Nullable Retention retention) {
  /** The clauses of {@code SET POLICY}. The count is digits, perhaps after a minus sign. */
  public record Retention(
      String count,
      String unit,
      @Nullable String zone,
      List<String> columns,
      @Nullable String pattern) {}
}
