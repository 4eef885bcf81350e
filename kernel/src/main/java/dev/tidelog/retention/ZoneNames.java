package dev.tidelog.retention;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads the name of a zone strictly, since a wrong guess would drop data early. */
final class ZoneNames {
  private static final Pattern OFFSET =
      Pattern.compile("(?i)(?:UTC|GMT)?([+-])(\\d{1,2})(?::?(\\d\\d)(:\\d\\d)?)?");
  private static final int MAX_COMPARED = 64;

  /** What people usually mean, where the JDK's own short ids have no answer or a fixed offset. */
  private static final Map<String, String> ABBREVIATIONS =
      Map.ofEntries(
          Map.entry("PDT", "America/Los_Angeles"),
          Map.entry("PT", "America/Los_Angeles"),
          Map.entry("MST", "America/Denver"),
          Map.entry("MDT", "America/Denver"),
          Map.entry("CDT", "America/Chicago"),
          Map.entry("EST", "America/New_York"),
          Map.entry("EDT", "America/New_York"),
          Map.entry("ET", "America/New_York"),
          Map.entry("HST", "Pacific/Honolulu"),
          Map.entry("BST", "Europe/London"),
          Map.entry("CEST", "Europe/Paris"),
          Map.entry("EEST", "Europe/Athens"),
          Map.entry("KST", "Asia/Seoul"),
          Map.entry("AEST", "Australia/Sydney"),
          Map.entry("AEDT", "Australia/Sydney"));

  private ZoneNames() {}

  static ZoneId parse(String text) {
    if (text.equalsIgnoreCase("Z")) {
      return ZoneOffset.UTC;
    }
    Matcher offset = OFFSET.matcher(text);
    if (offset.matches()) {
      return offset(text, offset);
    }
    String upper = text.toUpperCase(Locale.ROOT);
    String meant = ABBREVIATIONS.getOrDefault(upper, ZoneId.SHORT_IDS.get(upper));
    if (meant != null) {
      throw invalid(text, "is an abbreviation, which several zones may share", meant);
    }
    List<String> known =
        ZoneId.getAvailableZoneIds().stream().filter(id -> !id.startsWith("SystemV/")).toList();
    for (String id : known) {
      if (id.equalsIgnoreCase(text)) {
        return ZoneId.of(id);
      }
    }
    String typed = upper.substring(0, Math.min(upper.length(), MAX_COMPARED)).replace(' ', '_');
    Comparator<String> nearest = Comparator.comparingInt(id -> distanceToZone(typed, id));
    throw invalid(
        text,
        "is neither an IANA id nor an offset",
        Collections.min(known, nearest.thenComparing(Comparator.naturalOrder())));
  }

  private static ZoneOffset offset(String text, Matcher parts) {
    String hours = parts.group(2).length() == 1 ? "0" + parts.group(2) : parts.group(2);
    String minutes = Objects.requireNonNullElse(parts.group(3), "00");
    String seconds = Objects.requireNonNullElse(parts.group(4), "");
    try {
      return ZoneOffset.of(parts.group(1) + hours + ":" + minutes + seconds);
    } catch (DateTimeException e) {
      throw new TidelogException(
          ErrorCode.INVALID_POLICY,
          "The offset '" + text + "' is out of range. Give one from -18:00 to +18:00.",
          e);
    }
  }

  /** Compares with the whole id and with its city alone, so that "Tokyo" finds its zone. */
  private static int distanceToZone(String typed, String id) {
    String upper = id.toUpperCase(Locale.ROOT);
    return Math.min(edits(typed, upper), edits(typed, upper.substring(upper.lastIndexOf('/') + 1)));
  }

  private static int edits(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 1; i <= from.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j <= to.length(); j++) {
        int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }

  private static TidelogException invalid(String text, String why, String suggestion) {
    return new TidelogException(
        ErrorCode.INVALID_POLICY,
        "The time zone '%s' %s. Did you mean '%s'? A fixed offset is written as '+05:30'."
            .formatted(text, why, suggestion));
  }
}
