package dev.tidelog.cli.frame;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** Reaches the command line's parsers of times and durations, and gives their refusals one type. */
public final class TimeArguments {
  private TimeArguments() {}

  public static Instant time(String text) {
    try {
      return TimeArgument.parse(
          "--as-of", text, ZoneId.of("Europe/Oslo"), Clock.fixed(Instant.EPOCH, ZoneOffset.UTC));
    } catch (UsageException refusal) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT, String.valueOf(refusal.getMessage()), refusal);
    }
  }
}
