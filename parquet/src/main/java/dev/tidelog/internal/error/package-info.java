/**
 * How failures from below reach a caller. A store throws {@code IOException}, and a worker's
 * failure arrives wrapped. Both leave here as they would from the API: typed, and with a remedy.
 */
@NullMarked
package dev.tidelog.internal.error;

import org.jspecify.annotations.NullMarked;
