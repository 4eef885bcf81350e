/**
 * The commands that set a retention policy and drop the partitions that it has expired. A policy is
 * stored in the table's properties by {@code sql}, or given by flags for one run of {@code retain}.
 * It yields a boundary in time. Partitions that lie wholly before the boundary leave the table in
 * one commit, and a later vacuum deletes their files.
 */
@NullMarked
package dev.tidelog.cli.retention;

import org.jspecify.annotations.NullMarked;
