/** What adopting, copying, verifying, checking and repairing a table report. */
@NullMarked
package dev.tidelog.recovery;

import org.jspecify.annotations.NullMarked;
