/**
 * Unity Catalog as a {@link dev.tidelog.catalog.Catalog}, through version 1 of its Delta API.
 * {@code DeltaApi} sends requests and sorts their failures into certain and uncertain ones. {@code
 * UnityTable} says what each reply means for a commit. {@code TableUpdates} repeats a commit's
 * changes of schema and properties in the API's terms, because the server does not read commits.
 */
@NullMarked
package dev.tidelog.unity;

import org.jspecify.annotations.NullMarked;
