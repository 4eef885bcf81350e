package dev.tidelog.cli.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.cli.text.CommandErrors;
import dev.tidelog.error.TidelogException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;

/** Reads a key from a local file or a pipe. */
final class KeyFile {
  private static final int MAX_SIZE = 1 << 16;

  private KeyFile() {}

  static <K> K read(Path file, Function<String, K> parse) {
    try (InputStream in = Files.newInputStream(file)) {
      return parse.apply(new String(in.readNBytes(MAX_SIZE), UTF_8));
    } catch (IOException e) {
      throw CommandErrors.invalid(
          "Cannot read the key " + file + ": " + CommandErrors.reason(e) + ".", e);
    } catch (TidelogException e) {
      throw CommandErrors.invalid(file + ": " + e.getMessage(), e);
    }
  }
}
