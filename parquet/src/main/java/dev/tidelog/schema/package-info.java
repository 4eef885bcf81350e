/**
 * A table's columns and their types, as immutable values. A {@link dev.tidelog.schema.Schema} is a
 * list of {@link dev.tidelog.schema.Field}s, and is also the type of a struct, so types nest to
 * form a tree of {@link dev.tidelog.schema.DataType}s. It is written as SQL by people and as JSON
 * in the log. A {@link dev.tidelog.schema.TableDefinition} adds the partition columns and the
 * properties of a table that is to be created.
 */
@NullMarked
package dev.tidelog.schema;

import org.jspecify.annotations.NullMarked;
