/** The Parquet form of actions: checkpoints, their parts and their sidecars. */
@NullMarked
package dev.tidelog.internal.checkpoint;

import org.jspecify.annotations.NullMarked;
