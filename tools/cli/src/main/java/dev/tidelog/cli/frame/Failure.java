package dev.tidelog.cli.frame;

import dev.tidelog.cli.text.CommandErrors;
import dev.tidelog.cli.text.CommandWords;
import dev.tidelog.cli.text.Hints;
import dev.tidelog.cli.text.Units;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.ingest.InputException;
import dev.tidelog.storage.Stores;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import picocli.CommandLine.ParameterException;

/** What to tell the user about an exception. */
record Failure(Exit exit, String code, String message) {
  private static final Set<String> ABOUT_TIME =
      Set.of(
          ErrorCode.TIME_BEFORE_EARLIEST.name(),
          ErrorCode.TIME_AFTER_LATEST.name(),
          ErrorCode.VERSION_UNAVAILABLE.name());

  /** A time stands alone in its sentence, so one inside a path is kept. */
  private static final Pattern UTC_TIME =
      Pattern.compile("(?<= )\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z(?![\\w/])");

  static Failure of(Throwable thrown) {
    if (thrown instanceof InputException refusal) {
      return failed(refusal.code().name(), refusal.getMessage() + Hints.of(refusal.suggestions()));
    } else if (thrown instanceof TidelogException refusal) {
      return failed(refusal.code().name(), CommandWords.of(refusal.getMessage()));
    } else if (thrown instanceof UsageException || thrown instanceof ParameterException) {
      return new Failure(Exit.USAGE, "USAGE", Stores.redact(CommandErrors.reason(thrown)));
    } else if (thrown instanceof InvalidPathException) {
      return failed(
          ErrorCode.INVALID_INPUT.name(), "This is not a usable path: " + thrown.getMessage());
    } else if (thrown instanceof UncheckedIOException io) {
      return failed(
          ErrorCode.STORAGE_FAILURE.name(), "Reading or writing failed: " + io.getCause());
    } else if (ranOutOfMemory(thrown)) {
      return failed(
          "OUT_OF_MEMORY",
          "The heap of "
              + Units.bytes(Runtime.getRuntime().maxMemory())
              + " is too small for this. Raise it, as in TIDELOG_OPTS=-Xmx4g, and look at the history before repeating a write.");
    }
    return failed(
        "INTERNAL_ERROR",
        "This is a fault in Tidelog: "
            + thrown
            + ". Run again with --verbose, and report the trace.");
  }

  /** Shows the times of a refusal about a table's range of time in the user's zone. */
  Failure in(ZoneId zone) {
    if (!ABOUT_TIME.contains(code) || zone.normalized().equals(ZoneOffset.UTC)) {
      return this;
    }
    return new Failure(
        exit, code, UTC_TIME.matcher(message).replaceAll(time -> inZone(time.group(), zone)));
  }

  private static String inZone(String time, ZoneId zone) {
    try {
      return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(Instant.parse(time).atZone(zone));
    } catch (DateTimeException partOfAName) {
      return time;
    }
  }

  Failure followedBy(Optional<String> sentence) {
    return sentence.map(more -> new Failure(exit, code, message + " " + more)).orElse(this);
  }

  private static boolean ranOutOfMemory(Throwable thrown) {
    return thrown instanceof OutOfMemoryError || thrown.getCause() instanceof OutOfMemoryError;
  }

  private static Failure failed(String code, String message) {
    return new Failure(Exit.FAILED, code, Stores.redact(message));
  }
}
