package dev.tidelog.cli.frame;

import dev.tidelog.cli.text.CommandErrors;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Standard output. It holds back the start of a result, so that a command that fails early prints
 * its error in place of half a document.
 */
final class StandardOutput extends OutputStream {
  private static final int HELD_BYTES = 1 << 18;

  private final OutputStream out;
  private final ByteArrayOutputStream held = new ByteArrayOutputStream();
  private boolean started;

  StandardOutput(OutputStream out) {
    this.out = out;
  }

  @Override
  public void write(int octet) {
    held.write(octet);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    held.write(bytes, offset, length);
    if (held.size() >= HELD_BYTES) {
      release();
    }
  }

  /** Prints what is held. {@code flush} does not, because libraries call it on their own. */
  void release() {
    started = true;
    try {
      held.writeTo(out);
      out.flush();
    } catch (IOException e) {
      if (CommandErrors.reason(e).contains("Broken pipe")) {
        throw new ReaderGone();
      }
      throw new TidelogException(
          ErrorCode.STORAGE_FAILURE,
          "Cannot write to standard output: " + CommandErrors.reason(e) + ".",
          e);
    } finally {
      held.reset();
    }
  }

  /** Takes back everything written, if none of it was printed yet. */
  boolean takeBack() {
    if (!started) {
      held.reset();
    }
    return !started;
  }

  /** The other end of the pipe has read enough, as {@code head} does. */
  static final class ReaderGone extends RuntimeException {
    private static final long serialVersionUID = 1;
  }
}
