package dev.tidelog.cli.reading;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.cli.text.CommandErrors;
import dev.tidelog.cli.text.Printable;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.Cursor;
import dev.tidelog.storage.Content;
import dev.tidelog.storage.Store;
import dev.tidelog.storage.Stores;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The local file in which {@code follow} keeps its place. */
final class CursorFile {
  private static final int MAX_SIZE = 1024;

  private final Path file;

  CursorFile(String name) {
    this.file = Path.of(name).toAbsolutePath().normalize();
    if (name.contains("://")
        || Files.isDirectory(file)
        || !Files.isDirectory(file.resolveSibling(""))) {
      throw CommandErrors.invalid(
          "The cursor "
              + Printable.quoted(name)
              + " is not a file in a local folder that exists. Name such a file; it is made on the first run.");
    }
  }

  /** Returns the cursor, or empty if there is no file yet. */
  Optional<Cursor> read() {
    try (InputStream in = Files.newInputStream(file)) {
      return Optional.of(Cursor.parse(new String(in.readNBytes(MAX_SIZE), UTF_8)));
    } catch (NoSuchFileException firstRun) {
      return Optional.empty();
    } catch (IOException e) {
      throw CommandErrors.invalid("Cannot read " + file + ": " + CommandErrors.reason(e) + ".", e);
    } catch (TidelogException e) {
      throw CommandErrors.invalid(
          file
              + " holds no cursor of this release, and is left as it is. Name the right file, or a new one to start again.",
          e);
    }
  }

  /** Replaces the file whole and durably. */
  void write(Cursor cursor) {
    try {
      Path real = Files.exists(file) ? file.toRealPath() : file;
      try (Store folder =
          Stores.standard(Map.of()).open(Stores.locate(String.valueOf(real.getParent())))) {
        folder.replace(
            String.valueOf(real.getFileName()), Content.of((cursor + "\n").getBytes(UTF_8)));
      }
    } catch (IOException e) {
      throw CommandErrors.unwritable(file, e);
    }
  }
}
