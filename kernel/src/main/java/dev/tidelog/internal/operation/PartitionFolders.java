package dev.tidelog.internal.operation;

import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.PartitionValues;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads partition values from Hive's folder names, such as {@code day=2024-01-31/city=Oslo}. */
final class PartitionFolders {

  private PartitionFolders() {}

  /**
   * Returns a file's value for each column, or fails if its folders are not exactly those columns.
   */
  static List<@Nullable Object> values(String path, Schema columns) {
    List<String> parts = List.of(path.split("/", -1));
    List<String> names = new ArrayList<>();
    List<String> texts = new ArrayList<>();
    for (String folder : parts.subList(0, parts.size() - 1)) {
      int equals = folder.indexOf('=');
      if (equals <= 0) {
        throw Refusals.invalid(
            "The file %s lies in the folder %s, which is not named COLUMN=VALUE. Nothing was changed. Move it away, or convert that folder alone.",
            path, Refusals.quote(folder));
      }
      names.add(LogPaths.decode(folder.substring(0, equals)));
      texts.add(LogPaths.decode(folder.substring(equals + 1)));
    }
    if (!String.join("/", names).equalsIgnoreCase(String.join("/", columns.names()))) {
      throw Refusals.invalid(
          "The file %s is partitioned by %s, not by %s. Nothing was changed. %s",
          path,
          names,
          columns.names(),
          columns.size() == 0
              ? "Give the partition columns with their types, such as '"
                  + String.join(" string, ", names)
                  + " string'."
              : "Give the partition columns in the order of the folders, and move away any file that lies otherwise.");
    }
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < texts.size(); i++) {
      values.add(value(columns.field(i), texts.get(i), path));
    }
    return values;
  }

  private static @Nullable Object value(Field column, String text, String path) {
    Object value;
    try {
      value =
          PartitionValues.parse(column, text.equals(PartitionValues.NULL_IN_FOLDER) ? null : text);
    } catch (TidelogException e) {
      throw unfit(column, text, path);
    }
    // The log's parser is lenient: it rounds a decimal, and drops a date's time of day.
    boolean isChanged =
        (value instanceof LocalDate && text.contains(":"))
            || (value instanceof BigDecimal number
                && column.type() instanceof DecimalType type
                && (number.compareTo(new BigDecimal(text)) != 0
                    || number.precision() > type.precision()));
    if (isChanged || (value == null && !column.nullable())) {
      throw unfit(column, text, path);
    }
    return value;
  }

  private static TidelogException unfit(Field column, String text, String path) {
    return Refusals.invalid(
        "The partition value %s of the file %s does not fit '%s'. Nothing was changed. Give the column another type, or rename the folder.",
        Refusals.quote(text), path, column);
  }
}
