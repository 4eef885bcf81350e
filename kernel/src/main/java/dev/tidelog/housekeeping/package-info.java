/** What log cleanup, vacuum, pins and freshness take and report. */
@NullMarked
package dev.tidelog.housekeeping;

import org.jspecify.annotations.NullMarked;
