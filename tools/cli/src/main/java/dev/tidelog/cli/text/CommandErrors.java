package dev.tidelog.cli.text;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;

/** Builds the errors that the command line raises itself. */
public final class CommandErrors {
  private CommandErrors() {}

  public static TidelogException invalid(String message) {
    return new TidelogException(ErrorCode.INVALID_INPUT, message);
  }

  public static TidelogException invalid(String message, Throwable cause) {
    return new TidelogException(ErrorCode.INVALID_INPUT, message, cause);
  }

  /** A failure to write a local file, such as a report. */
  public static TidelogException unwritable(Path file, IOException cause) {
    return new TidelogException(
        ErrorCode.STORAGE_FAILURE, "Cannot write " + file + ": " + reason(cause) + ".", cause);
  }

  /** The cause in words. The JDK's own message for a file is often just its name. */
  public static String reason(Throwable cause) {
    if (cause instanceof NoSuchFileException) {
      return "there is no such file or folder";
    } else if (cause instanceof AccessDeniedException) {
      return "permission is denied";

    } else if (cause instanceof FileSystemException failure && failure.getReason() != null) {
      return failure.getReason();
    }
    return Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
  }
}
