/** Copies a table with its history, so that the replica is a valid table at every instant. */
@NullMarked
package dev.tidelog.internal.recovery.copy;

import org.jspecify.annotations.NullMarked;
