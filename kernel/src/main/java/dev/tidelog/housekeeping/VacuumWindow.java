package dev.tidelog.housekeeping;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How far back a vacuum keeps versions readable. */
public final class VacuumWindow {
  private static final Duration LONGEST = Duration.ofDays(100_000_000);

  private final @Nullable Duration length;
  private final boolean forced;

  private VacuumWindow(@Nullable Duration length, boolean forced) {
    if (length != null && (length.isNegative() || length.compareTo(LONGEST) > 0)) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "A vacuum cannot retain "
              + length
              + ". Give a length from 0 to "
              + LONGEST.toDays()
              + " days.");
    }
    this.length = length;
    this.forced = forced;
  }

  /** Returns the table's {@code delta.deletedFileRetentionDuration}, by default a week. */
  public static VacuumWindow ofTable() {
    return new VacuumWindow(null, false);
  }

  /** Returns a window that is refused if it is shorter than the table's own. */
  public static VacuumWindow of(Duration length) {
    return new VacuumWindow(length, false);
  }

  /** Returns a window of any length. A read or a write that takes longer can lose its files. */
  public static VacuumWindow forced(Duration length) {
    return new VacuumWindow(length, true);
  }

  /** Returns the length on a table with this setting, or fails with {@code UNSAFE_OPERATION}. */
  public Duration lengthFor(Duration tableSetting) {
    if (length == null) {
      return tableSetting;
    }
    if (!forced && length.compareTo(tableSetting) < 0) {
      throw new TidelogException(
          ErrorCode.UNSAFE_OPERATION,
          "A window of "
              + spell(length)
              + " is shorter than the table's delta.deletedFileRetentionDuration of "
              + spell(tableSetting)
              + ", so readers and writers that rely on that setting could lose files. Nothing was deleted. Lower the setting, or force the vacuum (VacuumWindow.forced).");
    }
    return length;
  }

  private static String spell(Duration length) {
    return length.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
  }
}
