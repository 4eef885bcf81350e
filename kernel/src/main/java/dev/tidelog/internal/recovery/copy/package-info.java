/**
 * Copies a table with its history, so that the replica is a valid table at every instant.
 *
 * <p>{@code Copier} looks at both logs ({@code ReplicaStatus}), refuses a fork or a wrong direction
 * ({@code Roles}), and on request sets a {@code ForkedTail} aside. It then carries out a {@code
 * CopyPlan}: each commit follows its data files, and each checkpoint its commits. {@code Pruning}
 * comes last, and only if asked for.
 */
@NullMarked
package dev.tidelog.internal.recovery.copy;

import org.jspecify.annotations.NullMarked;
