/**
 * A check's or a verification's report as one HTML page, which loads nothing and runs no script.
 * {@code AuditPage} lays it out and {@code TimePlot} draws the times. Anyone may have written a
 * table's paths and properties, so all such text passes through {@code Html.text}.
 */
@NullMarked
package dev.tidelog.internal.recovery.html;

import org.jspecify.annotations.NullMarked;
