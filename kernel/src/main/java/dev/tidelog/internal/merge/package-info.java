/**
 * Changing rows: UPDATE, DELETE, MERGE and upsert, which are all one operation here.
 *
 * <p>{@code MergeBinder} turns a statement into {@code MergeRules}: a join condition, and ordered
 * clauses for the three kinds of row. An UPDATE or a DELETE has no source, so that its one clause
 * meets every row as "not matched by source". The source is held as pieces that each fit in memory
 * ({@code MergeSource}), and one piece at a time is indexed by the hash of its keys.
 *
 * <p>A {@code MergeRun} reads the files that statistics cannot rule out. {@code TargetFile} notes
 * which of a file's rows change, and {@code MergeOutput} writes their new values and the change
 * rows. The old rows are then hidden by a deletion vector, or the file is rewritten without them.
 *
 * <p>{@code MergeOperation} keeps a run valid when other commits come first. {@code Winners} says
 * which files they added, and the run applies itself to just those. Only a winner that changed what
 * the run has already decided makes it start again. So the result is always that of running last.
 */
@NullMarked
package dev.tidelog.internal.merge;

import org.jspecify.annotations.NullMarked;
