package dev.tidelog.internal.recovery;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.io.SetAsideFolder;
import dev.tidelog.internal.io.Sha256;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.storage.Content;
import dev.tidelog.storage.Store;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.NoSuchFileException;
import java.security.MessageDigest;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Copies one file between two tables. It appears under its name whole and durable or not at all,
 * and only if it has the size and the checksum that the log records.
 *
 * @param size the size that it must have, or -1 for whatever the source has
 * @param kept where a different file under that name is kept; null to write nothing, and only say
 *     what would be done
 * @param from the plain path that is read, which is {@code path} unless a file outside the table is
 *     materialized
 */
public record FileCopy(
    String path,
    long size,
    @Nullable String sha256,
    Mode mode,
    @Nullable SetAsideFolder kept,
    String from)
    implements FileWork.Job<FileCopy.Result> {
  private static final long serialVersionUID = 1;
  private static final int BUFFER = 64 << 10;

  public FileCopy(
      String path, long size, @Nullable String sha256, Mode mode, @Nullable SetAsideFolder kept) {
    this(path, size, sha256, mode, kept, path);
  }

  /** When a file that the target already has is taken for this one. */
  public enum Mode {
    /** At the right size. A copy of ours is never partial. */
    UNLESS_SAME_SIZE,
    /** At the right size and recorded checksum, since another tool put it there. */
    UNLESS_SAME_CHECKSUM,
    /** With the recorded checksum or else the source's bytes, since two files may have its name. */
    UNLESS_SAME_CONTENT,
    /** Never. */
    ALWAYS
  }

  /** How a copy ended. */
  public enum Outcome {
    COPIED,
    ALREADY_THERE,
    MISSING_AT_SOURCE,
    DAMAGED_AT_SOURCE
  }

  /**
   * The outcome, and the bytes that were copied.
   *
   * @param keptAt where the file that the target had is now
   */
  public record Result(Outcome outcome, long bytes, @Nullable String keptAt)
      implements Serializable {
    static Result of(Outcome outcome) {
      return new Result(outcome, 0, null);
    }
  }

  /** A copy that sends a small file without asking either table about it first. */
  record Unasked(FileCopy copy) implements FileWork.Job<Result> {
    private static final long serialVersionUID = 1;

    /** Sending a larger file in vain would cost more than asking does. */
    private static final long MAX_BYTES = 4 << 20;

    @Override
    public Result run(Store source, Store target) {
      if (copy.kept != null && copy.size >= 0 && copy.size <= MAX_BYTES) {
        try {
          if (TableRoot.over(target)
              .createIfAbsent(
                  copy.path, out -> copy.pump(TableRoot.over(source), out, copy.size))) {
            return new Result(Outcome.COPIED, copy.size, null);
          }
        } catch (TidelogException failure) {
          if (!(failure.getCause() instanceof Mismatch
              || failure.getCause() instanceof NoSuchFileException)) {
            throw failure;
          }
        }
      }
      // The careful way finds out what is there, and what is wrong.
      return copy.run(source, target);
    }
  }

  /** Stops a write whose source turned out to be damaged, so that nothing is published. */
  private static final class Mismatch extends IOException {
    private static final long serialVersionUID = 1;
  }

  @Override
  public Result run(Store source, Store target) {
    return run(TableRoot.over(source), TableRoot.over(target), UnaryOperator.identity());
  }

  /** Does the same in this process, where {@code from} may lie outside the source. */
  public Result run(TableRoot source, TableRoot target) {
    return run(source, target, UnaryOperator.identity());
  }

  /** Does the same, and lets {@code pace} decide when the bytes move. */
  Result run(TableRoot source, TableRoot target, UnaryOperator<Content> pace) {
    long present = target.sizeOf(path);
    if (present >= 0 && present == size && isThisFile(source, target)) {
      return Result.of(Outcome.ALREADY_THERE);
    }
    long length = source.sizeOf(from);
    // A file of no recorded size is never rewritten, so a longer one at the target is the better.
    if (size < 0 && present >= 0 && present >= length && mode != Mode.ALWAYS) {
      return Result.of(Outcome.ALREADY_THERE);
    }
    if (length < 0 || (size >= 0 && length != size)) {
      return Result.of(length < 0 ? Outcome.MISSING_AT_SOURCE : Outcome.DAMAGED_AT_SOURCE);
    }
    if (kept == null) {
      return new Result(Outcome.COPIED, length, null);
    }
    Content content = pace.apply(out -> pump(source, out, length));
    try {
      if (present >= 0) {
        String keptAt = target.deleter().replace(path, content, kept).orElse(null);
        return new Result(Outcome.COPIED, length, keptAt);
      }
      if (target.createIfAbsent(path, content)) {
        return new Result(Outcome.COPIED, length, null);
      }
    } catch (TidelogException failure) {
      if (failure.getCause() instanceof Mismatch) {
        return Result.of(Outcome.DAMAGED_AT_SOURCE);
      } else if (source.sizeOf(from) >= 0) {
        throw failure;
      }
      return Result.of(Outcome.MISSING_AT_SOURCE);
    }
    return requireSameAsTheOneThatCameFirst(source, target);
  }

  /** Another copy, or an earlier try of the same request, may have taken the name meanwhile. */
  private Result requireSameAsTheOneThatCameFirst(TableRoot source, TableRoot target) {
    if (SameBytes.in(source, from, target, path)) {
      return Result.of(Outcome.ALREADY_THERE);
    } else if (source.sizeOf(from) < 0) {
      return Result.of(Outcome.MISSING_AT_SOURCE);
    }
    throw new TidelogException(
        ErrorCode.CONFLICT,
        target.describe(path)
            + " was written by someone else while it was being copied, and is left as it is. Stop that writer, and try again.");
  }

  /** Judges a file of the right size. If the source has lost its own, there is no better one. */
  private boolean isThisFile(TableRoot source, TableRoot target) {
    if (mode == Mode.ALWAYS || mode == Mode.UNLESS_SAME_SIZE) {
      return mode == Mode.UNLESS_SAME_SIZE;
    } else if (sha256 != null) {
      return target.sha256(path).equals(Optional.of(sha256));
    }
    return mode == Mode.UNLESS_SAME_CHECKSUM
        || source.sizeOf(from) != size
        || SameBytes.in(source, from, target, path);
  }

  private void pump(TableRoot source, OutputStream out, long length) throws IOException {
    MessageDigest digest = sha256 == null ? null : Sha256.start();
    byte[] buffer = new byte[(int) Math.min(BUFFER, length + 1)];
    long passed = 0;
    try (InputStream in =
        from.equals(path)
            ? source.store().open(path)
            : source.open(from).orElseThrow(() -> new NoSuchFileException(from))) {
      for (int count = in.read(buffer); count >= 0 && passed <= length; count = in.read(buffer)) {
        if (digest != null) {
          digest.update(buffer, 0, count);
        }
        out.write(buffer, 0, count);
        passed += count;
      }
    }
    if (passed != length || (digest != null && !Sha256.finish(digest).equals(sha256))) {
      throw new Mismatch();
    }
  }
}
