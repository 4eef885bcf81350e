package dev.tidelog.cli.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.storage.Stores;
import java.io.OutputStream;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/**
 * A stream for {@code System.err}, which escapes, redacts and rewords the log lines and traces on
 * it.
 */
public final class EscapingStream extends PrintStream {
  public EscapingStream(OutputStream out) {
    super(out, true, UTF_8);
  }

  /** In a subclass, {@code println} of a string or an object prints through this. */
  @Override
  public void print(@Nullable String text) {
    super.print(Printable.line(CommandWords.of(Stores.redact(String.valueOf(text)))));
  }
}
