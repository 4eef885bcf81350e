/** Log cleanup, vacuum, pins and freshness, and the claims that keep deleters and keepers apart. */
@NullMarked
package dev.tidelog.internal.housekeeping;

import org.jspecify.annotations.NullMarked;
