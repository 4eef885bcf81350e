package dev.tidelog.cli.text;

import java.time.Duration;
import java.util.List;

/** Counts, sizes and lengths of time as people read them. */
public final class Units {
  private static final List<String> SIZES = List.of("kB", "MB", "GB", "TB", "PB", "EB");

  private Units() {}

  /** Such as "1 file" or "12,000 files". */
  public static String count(long count, String noun) {
    StringBuilder text = new StringBuilder(Long.toString(count));
    for (int at = text.length() - 3; at > (count < 0 ? 1 : 0); at -= 3) {
      text.insert(at, ',');
    }
    return text + " " + noun + (count == 1 ? "" : "s");
  }

  /** Such as "512 B" or "1.5 GB". */
  public static String bytes(long bytes) {
    if (bytes < 1000) {
      return bytes + " B";
    }
    double tenths = bytes / 100.0;
    int unit = 0;
    while (Math.round(tenths) >= 10_000) {
      tenths /= 1000;
      unit++;
    }
    return Math.round(tenths) / 10 + "." + Math.round(tenths) % 10 + " " + SIZES.get(unit);
  }

  /** The two largest units, such as "3d 4h" or "90ms". */
  public static String duration(Duration duration) {
    if (duration.isNegative()) {
      return "-" + duration(duration.negated());
    }
    long[] parts = {
      duration.toDays(),
      duration.toHoursPart(),
      duration.toMinutesPart(),
      duration.toSecondsPart(),
      duration.toMillisPart()
    };
    String[] units = {"d", "h", "m", "s", "ms"};
    for (int i = 0; i < parts.length; i++) {
      if (parts[i] > 0) {
        boolean more = i + 1 < parts.length && parts[i + 1] > 0;
        return parts[i] + units[i] + (more ? " " + parts[i + 1] + units[i + 1] : "");
      }
    }
    return "0s";
  }
}
