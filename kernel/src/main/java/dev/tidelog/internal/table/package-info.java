/**
 * A table as one handle holds it.
 *
 * <p>{@code TableContext} joins the store, the log, the timeline and the committer, which live as
 * long as the handle. Every operation starts from it. {@code LastChange} finds the newest commit
 * that changed rows, which is what freshness goes by.
 */
@NullMarked
package dev.tidelog.internal.table;

import org.jspecify.annotations.NullMarked;
