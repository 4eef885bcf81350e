/**
 * What a table is, apart from its files: its protocol, schema, properties and clustering, which
 * together are a {@code TargetTable}. {@code Definitions} makes one for a new table, a replacement,
 * a merged schema or changed properties. Each passes {@code SchemaRules} and {@code PropertyRules},
 * gets its column ids, and has its protocol raised for the features in use, so that no commit
 * leaves a table that cannot be written. Nothing here touches a data file.
 */
@NullMarked
package dev.tidelog.internal.definition;

import org.jspecify.annotations.NullMarked;
