package dev.tidelog.history;

import java.util.List;
import java.util.Optional;

/**
 * What an operation did, or in a dry run would do.
 *
 * @param version the version that it committed, or else the latest one that it saw
 * @param commit present if the outcome is {@code COMMITTED}
 * @param rowsAdded and {@code rowsRemoved} leave out rows that were only copied to another file
 * @param filesAdded new or restored data files; a dry run counts at most one for each partition or
 *     rewrite
 * @param removedFiles the data files that left the table, which stay on disk until a vacuum
 */
public record WriteResult(
    Outcome outcome,
    long version,
    Optional<Commit> commit,
    long rowsAdded,
    long rowsRemoved,
    int filesAdded,
    List<String> removedFiles) {
  /** How an operation ended. */
  public enum Outcome {
    /** It made a commit. */
    COMMITTED,
    /** The table was already as asked. */
    NOTHING_TO_DO,
    /** The application had already written this version or a later one. */
    ALREADY_WRITTEN,
    /** It was a dry run, and a real one would commit. */
    PREVIEW
  }
}
