package dev.tidelog.internal.recovery;

import dev.tidelog.internal.io.Sha256;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.storage.Content;
import dev.tidelog.storage.Entry;
import dev.tidelog.storage.Store;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.security.MessageDigest;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Copies one file between two tables. It appears under its name whole and durable or not at all,
 * and only if it has the size and the checksum that the log records.
 *
 * @param size the size that it must have, or -1 for whatever the source has
 */
public record FileCopy(String path, long size, @Nullable String sha256, Mode mode)
    implements FileWork.Job<FileCopy.Result> {
  private static final long serialVersionUID = 1;
  private static final int BUFFER = 64 << 10;

  /** What to do about a file that the target already has. */
  public enum Mode {
    /** Keep it at the right size. A copy of ours is never partial. */
    UNLESS_SAME_SIZE,
    /** Keep it at the right size and recorded checksum, since another tool put it there. */
    UNLESS_SAME_CHECKSUM,
    /** Replace it. */
    ALWAYS,
    /** Write nothing, and say what {@link #UNLESS_SAME_SIZE} would do. */
    PREVIEW
  }

  /** How a copy ended. */
  public enum Outcome {
    COPIED,
    ALREADY_THERE,
    MISSING_AT_SOURCE,
    DAMAGED_AT_SOURCE
  }

  /** The outcome, and the bytes that were copied. */
  public record Result(Outcome outcome, long bytes) implements Serializable {}

  /** Stops a write whose source turned out to be damaged, so that nothing is published. */
  private static final class Mismatch extends IOException {
    private static final long serialVersionUID = 1;
  }

  public static FileCopy of(NeededFile file, Mode mode) {
    return new FileCopy(file.path(), file.size(), file.sha256(), mode);
  }

  /** Returns the copy of a log file, as a listing or a checkpoint gave its size. */
  public static FileCopy of(String path, long size, Mode mode) {
    return new FileCopy(path, size, null, mode);
  }

  @Override
  public Result run(Store source, Store target) {
    return run(source, target, UnaryOperator.identity());
  }

  /** Does the same, and lets {@code pace} decide when the bytes move. */
  Result run(Store source, Store target, UnaryOperator<Content> pace) {
    try {
      Optional<Entry> present = mode == Mode.ALWAYS ? Optional.empty() : target.stat(path);
      if (size >= 0 && isWhole(target, present, size)) {
        return new Result(Outcome.ALREADY_THERE, 0);
      }
      Optional<Entry> original = source.stat(path).filter(entry -> entry.kind() == Entry.Kind.FILE);
      if (original.isEmpty()) {
        return new Result(
            size < 0 && present.isPresent() ? Outcome.ALREADY_THERE : Outcome.MISSING_AT_SOURCE, 0);
      }
      long length = original.get().size();
      if (size >= 0 && length != size) {
        return new Result(Outcome.DAMAGED_AT_SOURCE, 0);
      }
      // A file of no recorded size is never rewritten, so a longer one at the target is the better.
      if (size < 0
          && present
              .filter(entry -> entry.kind() == Entry.Kind.FILE && entry.size() >= length)
              .isPresent()) {
        return new Result(Outcome.ALREADY_THERE, 0);
      }
      return mode == Mode.PREVIEW
          ? new Result(Outcome.COPIED, length)
          : transfer(source, target, length, pace);
    } catch (IOException e) {
      throw TableRoot.failure("copy", path + " from " + source.root() + " to " + target.root(), e);
    }
  }

  private boolean isWhole(Store target, Optional<Entry> present, long length) throws IOException {
    return present
            .filter(entry -> entry.kind() == Entry.Kind.FILE && entry.size() == length)
            .isPresent()
        && (mode != Mode.UNLESS_SAME_CHECKSUM
            || sha256 == null
            || sha256.equals(Sha256.of(target.open(path))));
  }

  private Result transfer(Store source, Store target, long length, UnaryOperator<Content> pace)
      throws IOException {
    try (InputStream in = source.open(path)) {
      target.replace(path, pace.apply(out -> pump(in, out, length)));
      return new Result(Outcome.COPIED, length);
    } catch (Mismatch damaged) {
      return new Result(Outcome.DAMAGED_AT_SOURCE, 0);
    } catch (IOException e) {
      if (source.stat(path).isPresent()) {
        throw e;
      }
      return new Result(Outcome.MISSING_AT_SOURCE, 0);
    }
  }

  private void pump(InputStream in, OutputStream out, long length) throws IOException {
    MessageDigest digest = sha256 == null ? null : Sha256.start();
    byte[] buffer = new byte[(int) Math.min(BUFFER, length + 1)];
    long passed = 0;
    for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
      if (digest != null) {
        digest.update(buffer, 0, count);
      }
      out.write(buffer, 0, count);
      passed += count;
    }
    if (passed != length || (digest != null && !Sha256.finish(digest).equals(sha256))) {
      throw new Mismatch();
    }
  }
}
