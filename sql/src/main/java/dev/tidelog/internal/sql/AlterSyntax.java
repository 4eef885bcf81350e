package dev.tidelog.internal.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An {@code ALTER TABLE} statement, as the steps that it takes. A column is the parts of its name;
 * types and expressions stay text.
 */
public record AlterSyntax(List<String> table, List<Step> steps) implements StatementSyntax {
  /** One step. A new column's comment and position are steps of their own. */
  public sealed interface Step {}

  public record AddColumn(
      List<String> column, String type, boolean nullable, @Nullable String fallback)
      implements Step {}

  public record Rename(List<String> column, String name) implements Step {}

  public record DropColumns(List<List<String>> columns, boolean ifExists) implements Step {}

  /** Without {@code after}, the column goes first. */
  public record Move(List<String> column, @Nullable String after) implements Step {}

  public record ChangeType(List<String> column, String type) implements Step {}

  public record Comment(List<String> column, String text) implements Step {}

  /** Without {@code sql}, the default is dropped. */
  public record Default(List<String> column, @Nullable String sql) implements Step {}

  public record Nullability(List<String> column, boolean nullable) implements Step {}

  public record AddConstraint(String name, String sql) implements Step {}

  public record DropConstraint(String name, boolean ifExists) implements Step {}

  public record ClusterBy(List<List<String>> columns) implements Step {}

  /** Without a value, the property is unset. */
  public record Property(String key, @Nullable String value) implements Step {}

  public record DropFeature(String name, boolean truncatesHistory) implements Step {}
}
