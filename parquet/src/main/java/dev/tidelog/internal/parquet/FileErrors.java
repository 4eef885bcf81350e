package dev.tidelog.internal.parquet;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.error.DamageException;
import dev.tidelog.internal.error.StoreErrors;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/**
 * Turns whatever goes wrong while a file is decoded into an error that names the file.
 *
 * @param damage the code for a file that cannot be decoded
 */
public record FileErrors(String file, ErrorCode damage) {
  /** A step of decoding. */
  @FunctionalInterface
  public interface Decoding<T> {
    T run() throws IOException;
  }

  public <T> T guard(Decoding<T> decoding) {
    try {
      return decoding.run();
    } catch (EOFException e) {
      throw damaged("it is shorter than its recorded size", e);
    } catch (NoSuchFileException e) {
      throw missing();
    } catch (IOException e) {
      throw StoreErrors.failure("read", file, e);
    } catch (UncheckedIOException e) {
      throw StoreErrors.failure("read", file, Objects.requireNonNull(e.getCause()));
    } catch (MalformedParquetException e) {
      throw damaged(String.valueOf(e.getMessage()), e);
    } catch (TidelogException e) {
      throw e.code() == ErrorCode.INVALID_INPUT
          ? damaged(e.getMessage().split("\\. ", 2)[0], e)
          : e;
    } catch (RuntimeException e) {
      // The decoders leave most bounds to Java's own checks, which is what keeps them fast.
      throw damaged("its contents contradict each other", e);
    }
  }

  public TidelogException missing() {
    return damage != ErrorCode.CORRUPT_DATA
        ? damaged("it is missing")
        : new TidelogException(
            ErrorCode.VERSION_UNAVAILABLE,
            "The file "
                + file
                + " is missing, so this version cannot be read. If a vacuum deleted it, read a newer version; otherwise repair the table from a healthy copy.");
  }

  public TidelogException damaged(String problem) {
    return damaged(problem, new MalformedParquetException(problem));
  }

  public TidelogException damaged(String problem, Exception cause) {
    String remedy =
        damage == ErrorCode.INVALID_INPUT
            ? "Export it again as plain Parquet."
            : "Run Recovery.check(Depth.CONTENT) on the table, and repair it from a healthy copy.";
    return new DamageException(
        damage, "The file " + file + " cannot be read: " + problem + ".", remedy, cause);
  }
}
