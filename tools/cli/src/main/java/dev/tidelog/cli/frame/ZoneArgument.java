package dev.tidelog.cli.frame;

import dev.tidelog.error.TidelogException;
import dev.tidelog.retention.Granularity;
import dev.tidelog.retention.RetentionPolicy;
import java.time.DateTimeException;
import java.time.ZoneId;
import picocli.CommandLine.TypeConversionException;

/** Reads a ZONE argument. */
final class ZoneArgument {
  private ZoneArgument() {}

  static ZoneId parse(String text) {
    try {
      return ZoneId.of(text);
    } catch (DateTimeException unknown) {
      try {
        // A policy takes any letter case, and for a city or a typo it suggests the nearest zone.
        return RetentionPolicy.keep(1, Granularity.DAY)
            .inZone(text)
            .zone()
            .orElseThrow(
                () ->
                    new TypeConversionException(
                        "Name a time zone such as Europe/Oslo, UTC or +02:00."));
      } catch (TidelogException e) {
        throw new TypeConversionException(e.getMessage());
      }
    }
  }
}
