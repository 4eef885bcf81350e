/**
 * Which files a table needs, and which may go.
 *
 * <p>{@link dev.tidelog.internal.reachability.NeededFile} says which files one action names. {@link
 * dev.tidelog.internal.reachability.Reachability} collects those of whole versions, commits and
 * checkpoints, and holds a listing of the table against them. What is left is {@link
 * dev.tidelog.internal.reachability.Garbage} only with a reason: a log of this table named it, or
 * the caller can show that it is an orphan. Every other file is somebody else's, and stays.
 */
@NullMarked
package dev.tidelog.internal.reachability;

import org.jspecify.annotations.NullMarked;
