/**
 * Reading a table commit by commit. A {@code LogPosition} knows the last version that it gave out
 * by that commit's hash. It gives out the next only after seeing that this commit still stands, so
 * the steps always form one history, whatever cleanup or a fail-over does meanwhile.
 */
@NullMarked
package dev.tidelog.internal.follow;

import org.jspecify.annotations.NullMarked;
