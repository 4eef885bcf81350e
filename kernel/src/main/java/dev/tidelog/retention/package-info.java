/**
 * What {@link dev.tidelog.Retention} takes and reports. A {@link
 * dev.tidelog.retention.RetentionPolicy} keeps the current hour, day, month or year and a number of
 * whole ones before it, on the calendar of a time zone. That gives a boundary in time. A run
 * removes, in one commit, the partitions that lie wholly before the boundary; their files stay
 * until a vacuum. A table stores its policy in its properties, and a {@link
 * dev.tidelog.retention.PolicyStatement} is the SQL that sets or removes it.
 */
@NullMarked
package dev.tidelog.retention;

import org.jspecify.annotations.NullMarked;
