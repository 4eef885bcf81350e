/**
 * What copying, judging and repairing share, and the two operations that change a table's role or
 * its times: promote and adopt.
 *
 * <p>A replica is known by its manifest, and a promoted table by its {@link
 * dev.tidelog.internal.recovery.Lineage}. Work on single files is a {@link
 * dev.tidelog.internal.recovery.FileWork.Job}, which can run in any process and more than once.
 */
@NullMarked
package dev.tidelog.internal.recovery;

import org.jspecify.annotations.NullMarked;
