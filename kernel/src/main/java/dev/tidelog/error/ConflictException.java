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
    TOO_MANY_ATTEMPTS
  }

  private final Kind kind;
  private final long winningVersion;

  /** Creates a conflict; {@code deed} completes the sentence "version N ...". */
  public ConflictException(Kind kind, long winningVersion, String deed) {
    super(
        ErrorCode.CONFLICT,
        "Another writer committed first: version "
            + winningVersion
            + " "
            + deed
            + ". Nothing was committed. Run the operation again on the latest version.");
    this.kind = kind;
    this.winningVersion = winningVersion;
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
