/** File work that can run on this machine's threads or on a cluster. */
@NullMarked
package dev.tidelog.work;

import org.jspecify.annotations.NullMarked;
