/**
 * The kernel's only contact with the world.
 *
 * <p>{@code Environment} holds the stores, the clock, randomness and threads, so that a simulation
 * can stand in for all of them. {@code TableRoot} is one table's folder, and turns the store's
 * failures into typed errors. {@code LogPaths} turns the paths that a log spells into plain ones.
 * Nothing but {@code Deleter} deletes or overwrites a file, and it asks for a reason.
 */
@NullMarked
package dev.tidelog.internal.io;

import org.jspecify.annotations.NullMarked;
