package dev.tidelog.history;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How far a follower has read: a version, and the SHA-256 of that version's commit. It holds no
 * location, so it is as good at any copy of the table that has the same commit. Store its {@link
 * #toString} together with what you made of the rows.
 */
public final class Cursor {
  /** The format version, the table's version and the hash. */
  private static final Pattern TEXT = Pattern.compile("1:(\\d{1,18}):([0-9a-f]{64})");

  private final long version;
  private final String commitSha256;

  private Cursor(long version, String commitSha256) {
    this.version = version;
    this.commitSha256 = commitSha256;
  }

  /** Reads a cursor's text, or fails with {@code INVALID_INPUT}. */
  public static Cursor parse(String text) {
    Matcher parts = TEXT.matcher(text.strip());
    if (!parts.matches()) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "The text is no cursor, or one from a later release. A cursor is like 1:42: and 64 hexadecimal digits. Give it exactly as a follower gave it.");
    }
    return new Cursor(Long.parseLong(parts.group(1)), parts.group(2));
  }

  /** Returns the last version that was read. */
  public long version() {
    return version;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Cursor that
        && version == that.version
        && commitSha256.equals(that.commitSha256);
  }

  @Override
  public int hashCode() {
    return commitSha256.hashCode();
  }

  /** Returns the text to store. Every later release reads it. */
  @Override
  public String toString() {
    return "1:" + version + ":" + commitSha256;
  }
}
