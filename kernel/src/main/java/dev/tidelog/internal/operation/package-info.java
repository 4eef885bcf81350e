/**
 * The operations that change a table's rows or properties. {@code OperationRunner} takes the latest
 * version as the <em>basis</em> and hands it to the operation in a {@code Job}. The operation plans
 * from that version, writes its files, and returns a {@code PreparedChange}: the actions, and what
 * it read. The runner commits that, unless a later commit conflicts with it. If the commit
 * certainly failed it deletes the new files; if its outcome is unknown they stay, since the log may
 * name them.
 */
@NullMarked
package dev.tidelog.internal.operation;

import org.jspecify.annotations.NullMarked;
