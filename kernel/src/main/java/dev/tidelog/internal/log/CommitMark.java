package dev.tidelog.internal.log;

import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.ActionParser;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.io.Sha256;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The start of a commit file as it was seen. One small read then shows whether the version is still
 * that commit, or was cleaned up, edited, or belongs to a table made anew.
 */
public final class CommitMark {
  static final int LENGTH = 4096;

  private final CommitLog log;
  private final long version;
  private final byte[] start;
  private volatile @Nullable String sha256;
  private volatile @Nullable CommitInfo info;

  CommitMark(CommitLog log, long version, byte[] start) {
    this.log = log;
    this.version = version;
    this.start = start.length > LENGTH ? Arrays.copyOf(start, LENGTH) : start;
  }

  /** Returns the mark of a commit that this process wrote, given its bytes in order. */
  public static CommitMark written(
      CommitLog log, long version, Stream<byte[]> pieces, CommitInfo info) {
    MessageDigest digest = Sha256.start();
    ByteArrayOutputStream start = new ByteArrayOutputStream();
    pieces.forEachOrdered(
        piece -> {
          digest.update(piece);
          start.write(piece, 0, Math.min(piece.length, LENGTH - start.size()));
        });
    CommitMark mark = new CommitMark(log, version, start.toByteArray());
    mark.sha256 = Sha256.finish(digest);
    mark.info = info;
    return mark;
  }

  /** Returns the mark of a commit that was read whole, whose hash then takes no request. */
  static CommitMark ofWhole(CommitLog log, long version, byte[] bytes) {
    CommitMark mark = new CommitMark(log, version, bytes);
    mark.sha256 = Sha256.of(bytes);
    return mark;
  }

  public long version() {
    return version;
  }

  /** Reads the version again, and tells whether it still starts with the same bytes. */
  public boolean stillHolds() {
    return log.mark(version).filter(this::matches).isPresent();
  }

  public boolean matches(CommitMark other) {
    return Arrays.equals(start, other.start);
  }

  /** Tells whether the mark is the whole file, so that its hash takes no request. */
  public boolean isWhole() {
    return start.length < LENGTH;
  }

  /** Returns the whole file's hash, or empty if it has to be read for that and is gone. */
  public Optional<String> sha256() {
    if (sha256 == null) {
      sha256 = start.length < LENGTH ? Sha256.of(start) : log.sha256(version).orElse(null);
    }
    return Optional.ofNullable(sha256);
  }

  /** Returns the provenance, or empty if the file has to be read for that and is gone. */
  public Optional<CommitInfo> info() {
    if (info == null) {
      info = firstLine().or(this::search).orElse(null);
    }
    return Optional.ofNullable(info);
  }

  private Optional<CommitInfo> firstLine() {
    try {
      List<Action> line =
          ActionParser.parse(start, 0, ActionLines.lineEnd(start, 0, start.length), null);
      return !line.isEmpty() && line.get(0) instanceof CommitInfo first
          ? Optional.of(first)
          : Optional.empty();
    } catch (IOException longerThanTheMarkOrTorn) {
      return Optional.empty();
    }
  }

  private Optional<CommitInfo> search() {
    return ActionLines.open(log.root(), log.pathOf(version))
        .map(
            lines ->
                lines.stream(ActionLines.Decoder.TABLE_ACTIONS)
                    .filter(CommitInfo.class::isInstance)
                    .map(CommitInfo.class::cast)
                    .findFirst()
                    .orElse(CommitInfo.NONE));
  }
}
