/** The commit path: queue, check for conflicts, stamp, publish, confirm. */
@NullMarked
package dev.tidelog.internal.commit;

import org.jspecify.annotations.NullMarked;
