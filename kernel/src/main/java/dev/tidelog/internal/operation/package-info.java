/**
 * The operations that change a table's rows or properties. {@code OperationRunner} takes the latest
 * version as the <em>basis</em> and hands it to the operation in a {@code Job}. An operation that
 * rewrites files first makes a {@code Plan} from the basis, which writes nothing. The plan's tasks
 * write the files, and its completion gives one {@code PreparedChange}: the actions, and what they
 * were decided from. A preview is the plan without its tasks. New rows are no task, since a
 * caller's rows can be read only once: {@code Insertion} streams them into files.
 *
 * <p>The runner commits the change, unless a later commit conflicts with it. If the commit
 * certainly failed it deletes the new files; if its outcome is unknown they stay, since the log may
 * name them.
 */
@NullMarked
package dev.tidelog.internal.operation;

import org.jspecify.annotations.NullMarked;
