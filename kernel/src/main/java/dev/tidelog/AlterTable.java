package dev.tidelog;

import dev.tidelog.history.WriteResult;
import dev.tidelog.internal.definition.ColumnEdits;
import dev.tidelog.internal.definition.TableEdit;
import dev.tidelog.internal.expression.ColumnPaths;
import dev.tidelog.internal.operation.Alteration;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.work.Operation;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Changes to a table's columns, constraints and clustering, which are made in their order and in
 * one commit. No data file is rewritten. What Spark refuses is refused, naming the property that
 * would allow it.
 *
 * <pre>{@code
 * table.write().alter()
 *     .addColumn(Field.of("weight", PrimitiveType.DOUBLE)).moveAfter("weight", "id")
 *     .renameColumn("address.zip", "postcode")
 *     .commit();
 * }</pre>
 *
 * <p>Dots in a column's name lead into a struct, and backticks protect a name that holds one. The
 * parts of an array and a map are called {@code element}, {@code key} and {@code value}. It is
 * immutable.
 */
public final class AlterTable implements Operation<WriteResult> {
  private final Write write;
  private final List<TableEdit> edits;

  AlterTable(Write write, List<TableEdit> edits) {
    this.write = write;
    this.edits = edits;
  }

  /** Adds a nullable column at the end. The existing rows hold null in it. */
  public AlterTable addColumn(Field column) {
    return then(ColumnEdits.add(List.of(), column));
  }

  /** Adds a nullable field at the end of a struct. */
  public AlterTable addField(String struct, Field field) {
    return then(ColumnEdits.add(ColumnPaths.parts(struct), field));
  }

  /** Renames a column or a field. The table needs {@code delta.columnMapping.mode}. */
  public AlterTable renameColumn(String column, String newName) {
    return then(ColumnEdits.rename(ColumnPaths.parts(column), newName));
  }

  /**
   * Drops a column or a field, whose values stay in the files. The table needs {@code
   * delta.columnMapping.mode}.
   */
  public AlterTable dropColumn(String column) {
    return then(ColumnEdits.drop(ColumnPaths.parts(column)));
  }

  /** Makes a column the first of its table, or a field the first of its struct. */
  public AlterTable moveFirst(String column) {
    return then(ColumnEdits.move(ColumnPaths.parts(column), null));
  }

  /** Moves a column or a field behind another, which is given by its own name alone. */
  public AlterTable moveAfter(String column, String sibling) {
    return then(ColumnEdits.move(ColumnPaths.parts(column), sibling));
  }

  /**
   * Gives a column a type that holds all values of its present one. The table needs {@code
   * delta.enableTypeWidening}.
   */
  public AlterTable widenColumn(String column, DataType type) {
    return then(ColumnEdits.changeType(ColumnPaths.parts(column), Field.of(column, type)));
  }

  /** Sets a column's comment. */
  public AlterTable setComment(String column, String comment) {
    return then(ColumnEdits.comment(ColumnPaths.parts(column), comment));
  }

  /**
   * Sets the SQL value that later writes store if they leave a column out. The table needs {@code
   * delta.feature.allowColumnDefaults}.
   */
  public AlterTable setDefault(String column, String sql) {
    return then(ColumnEdits.changeDefault(ColumnPaths.parts(column), sql));
  }

  /** Removes a column's default. */
  public AlterTable dropDefault(String column) {
    return then(ColumnEdits.changeDefault(ColumnPaths.parts(column), null));
  }

  /** Lets a column hold nulls. Delta has no way back, but a constraint can forbid them again. */
  public AlterTable dropNotNull(String column) {
    return then(ColumnEdits.dropNotNull(ColumnPaths.parts(column)));
  }

  /**
   * Adds a CHECK constraint in SQL, after checking every row. It cannot share a commit with a
   * change to the columns' names, types or order.
   */
  public AlterTable addConstraint(String name, String condition) {
    return then(TableEdit.addConstraint(name, condition));
  }

  /** Drops a CHECK constraint. */
  public AlterTable dropConstraint(String name) {
    return then(TableEdit.dropConstraint(name));
  }

  /**
   * Sets the columns, up to four, by which {@link Write#compact()} sorts the rows. With none it no
   * longer does.
   */
  public AlterTable clusterBy(String... columns) {
    return then(TableEdit.clusterBy(List.of(columns)));
  }

  /** Sets properties as {@link Write#set} does, such as one that a later change here needs. */
  public AlterTable set(Map<String, String> properties) {
    return then(TableEdit.set(properties));
  }

  @Override
  public WriteResult preview() {
    return Alteration.run(write.dryRun().writer(), edits);
  }

  @Override
  public WriteResult commit() {
    return Alteration.run(write.writer(), edits);
  }

  private AlterTable then(TableEdit edit) {
    return new AlterTable(write, Stream.concat(edits.stream(), Stream.of(edit)).toList());
  }
}
