package dev.tidelog.work;

/**
 * A change that has been described, and can be previewed or carried out. It is immutable, and each
 * call plans anew from the table's latest version. So a preview is no reservation: a commit in
 * between can change the result. Tidelog implements this interface, which may gain methods.
 *
 * @param <R> what the change did, or would do
 */
public interface Operation<R> {
  /** Reads and checks everything, and reports the result, but writes nothing. */
  R preview();

  /** Carries the change out, in at most one commit unless it is an erasure. */
  R commit();
}
