/** The kernel's only contact with the world: files, the clock, randomness and threads. */
@NullMarked
package dev.tidelog.internal.io;

import org.jspecify.annotations.NullMarked;
