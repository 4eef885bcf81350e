/**
 * The actions of the Delta protocol, as records and as JSON.
 *
 * <p>A commit is a list of actions. File actions ({@code AddFile}, {@code RemoveFile}) reconcile on
 * their key, and of the others the newest wins. {@code ActionParser} and {@code ActionWriter} work
 * on the streaming parser, and a {@code FileProjection} lets a reader skip what it does not need.
 * {@code TableFeature} and {@code TableProperties} are the tables of what Tidelog honours. Nothing
 * here touches a store.
 */
@NullMarked
package dev.tidelog.internal.action;

import org.jspecify.annotations.NullMarked;
