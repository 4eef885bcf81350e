/**
 * When each version was committed, and which version held at a time. Nothing else decides either.
 */
@NullMarked
package dev.tidelog.internal.time;

import org.jspecify.annotations.NullMarked;
