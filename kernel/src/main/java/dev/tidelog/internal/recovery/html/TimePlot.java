package dev.tidelog.internal.recovery.html;

import dev.tidelog.history.CommitTime;
import dev.tidelog.history.VersionRange;
import dev.tidelog.recovery.TableSummary;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;

/** Draws commit time and file time by version, as inline SVG. */
final class TimePlot {
  private static final int LEFT = 140;
  private static final int RIGHT = 880;
  private static final int TOP = 16;
  private static final int BOTTOM = 216;
  private static final int TICKS = 4;
  private static final int MAX_POINTS = 400;
  static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

  private final long firstVersion;
  private final long lastVersion;
  private final StringBuilder svg = new StringBuilder();
  private final long earliest;
  private final long latest;

  private TimePlot(TableSummary table, VersionRange versions) {
    LongSummaryStatistics times = new LongSummaryStatistics();
    for (TableSummary.Version version : table.versions()) {
      times.accept(version.fileTime().toEpochMilli());
      version.commitTime().ifPresent(time -> times.accept(time.timestamp().toEpochMilli()));
    }
    this.firstVersion = versions.first();
    this.lastVersion = Math.max(versions.last(), versions.first() + 1);
    this.earliest = times.getMin();
    this.latest = Math.max(times.getMax(), times.getMin() + TICKS * 1000L);
  }

  /** Draws one table over a range of versions, which both sides of a verification share. */
  static String of(TableSummary table, VersionRange versions) {
    return table.versions().isEmpty()
        ? "<p>There is no commit to plot.</p>"
        : new TimePlot(table, versions).draw(table);
  }

  private String draw(TableSummary table) {
    svg.append(
        "<svg viewBox='0 0 900 256' role='img' aria-label='Commit time and file time by version'>");
    for (int tick = 0; tick <= TICKS; tick++) {
      long millis = (long) (earliest + ((double) latest - (double) earliest) * tick / TICKS);
      add(
          "<line class='grid' x1='%d' x2='%d' y1='%.1f' y2='%.1f'/>",
          LEFT, RIGHT, y(millis), y(millis));
      add(
          "<text x='%d' y='%.1f' text-anchor='end'>%s</text>",
          LEFT - 10, y(millis) + 4, TIME.format(Instant.ofEpochMilli(millis)));
    }
    long step = Math.max(1, (lastVersion - firstVersion + 9) / 10);
    for (long version = firstVersion; version <= lastVersion; version += step) {
      add("<text x='%.1f' y='%d' text-anchor='middle'>%d</text>", x(version), BOTTOM + 20, version);
    }
    add("<text x='%d' y='%d' text-anchor='middle'>version</text>", (LEFT + RIGHT) / 2, BOTTOM + 36);
    StringBuilder line = new StringBuilder();
    for (TableSummary.Version version : thinned(table.versions())) {
      add(
          "<circle class='file' cx='%.1f' cy='%.1f' r='5'/>",
          x(version.version()), y(version.fileTime().toEpochMilli()));
      version.commitTime().ifPresent(time -> line.append(point(time)));
    }
    add("<polyline class='commit' points='%s'/>", line);
    return svg.append("</svg>").toString();
  }

  private String point(CommitTime time) {
    double x = x(time.version());
    double y = y(time.timestamp().toEpochMilli());
    add(
        "<circle class='commit' cx='%.1f' cy='%.1f' r='2.5'><title>Version %d: %s (%s)</title></circle>",
        x, y, time.version(), time.timestamp(), time.timestampSource());
    return String.format(Locale.ROOT, "%.1f,%.1f ", x, y);
  }

  /** Keeps, of each run of versions, the one whose two times are furthest apart. */
  private static List<TableSummary.Version> thinned(List<TableSummary.Version> all) {
    int run = (all.size() + MAX_POINTS - 1) / MAX_POINTS;
    List<TableSummary.Version> kept = new ArrayList<>();
    for (int from = 0; from < all.size(); from += run) {
      kept.add(
          Collections.max(
              all.subList(from, Math.min(all.size(), from + run)),
              Comparator.comparing(TimePlot::gap)));
    }
    return kept;
  }

  private static Duration gap(TableSummary.Version version) {
    return version
        .commitTime()
        .map(time -> Duration.between(time.timestamp(), version.fileTime()).abs())
        .orElse(Duration.ZERO);
  }

  private double x(long version) {
    return LEFT
        + (double) (version - firstVersion)
            / (double) (lastVersion - firstVersion)
            * (RIGHT - LEFT);
  }

  private double y(long millis) {
    return BOTTOM
        - ((double) millis - (double) earliest)
            / ((double) latest - (double) earliest)
            * (BOTTOM - TOP);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is no dependency of the library.
  private void add(String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values));
  }
}
