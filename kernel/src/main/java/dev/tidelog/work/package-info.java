/**
 * File work that can run on this machine's threads or on a cluster. A copy, a verification or a
 * vacuum plans in the caller's process, and cuts the work into {@link dev.tidelog.work.StoreTask}s.
 * Each is serializable and safe to run twice, so a {@link dev.tidelog.work.TaskRunner} may send it
 * anywhere and retry it. Commits are always made by the caller's process.
 */
@NullMarked
package dev.tidelog.work;

import org.jspecify.annotations.NullMarked;
