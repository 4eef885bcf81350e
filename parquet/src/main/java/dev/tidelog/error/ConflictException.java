package dev.tidelog.error;

/** Another writer committed first, in a way that this operation cannot be ordered after. */
public final class ConflictException extends TidelogException {
  private static final long serialVersionUID = 1;

  /** What the winning commit did. */
  public enum Kind {
    /** It added a file to a range that this operation read. */
    CONCURRENT_APPEND,
    /** It removed a file that this operation read. */
    REMOVED_WHAT_WAS_READ,
    /** It removed a file that this operation also removes. */
    REMOVED_TWICE,
    /** It changed the schema, partitioning or properties. */
    METADATA_CHANGED,
    /** It changed the protocol. */
    PROTOCOL_CHANGED,
    /** It used the same application id. */
    SAME_APPLICATION,
    /** It changed the same metadata domain. */
    SAME_DOMAIN,
    /** Nothing contradictory, but other writers won every one of the bounded attempts. */
    TOO_MANY_ATTEMPTS,
    /** No other writer is at fault: an earlier batch of the application has to be written first. */
    EARLIER_BATCH_FAILED
  }

  private final Kind kind;
  private final long winningVersion;

  /** Creates a conflict; {@code deed} completes the sentence "version N ...". */
  public ConflictException(Kind kind, long winningVersion, String deed) {
    this(
        "Another writer committed first: version "
            + winningVersion
            + " "
            + deed
            + ". Nothing was committed. Run the operation again on the latest version.",
        kind,
        winningVersion);
  }

  private ConflictException(String message, Kind kind, long winningVersion) {
    super(ErrorCode.CONFLICT, message);
    this.kind = kind;
    this.winningVersion = winningVersion;
  }

  /** Creates the refusal of a batch that would overtake a failed one, at the table's version. */
  public static ConflictException earlierBatchFailed(
      String application, long failedBatch, long tableVersion) {
    return new ConflictException(
        ("Version %d of the application '%s' failed, and would be skipped for good once a later one is committed. Nothing was committed."
                + " Write the failed versions again, oldest first, or with no rows to give one up. To number the batches anew, open the table again.")
            .formatted(failedBatch, application),
        Kind.EARLIER_BATCH_FAILED,
        tableVersion);
  }

  /** Returns what the winning commit did. */
  public Kind kind() {
    return kind;
  }

  /** Returns the version that won. */
  public long winningVersion() {
    return winningVersion;
  }
}
