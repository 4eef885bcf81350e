package dev.tidelog.internal.ingest.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.ingest.InputException;
import dev.tidelog.internal.ingest.spelling.InputSettings;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the Parquet files in a folder, and the values of Hive's partition folders above each. */
public final class InputFolder {
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";

  /** Where one of these stands, a log says which files count, and the others hold stale rows. */
  private static final List<String> LOGS =
      List.of("_delta_log", "_tidelog", "_spark_metadata", ".hoodie");

  private final InputSettings options;
  private final List<InputFile> files = new ArrayList<>();

  private InputFolder(InputSettings options) {
    this.options = options;
  }

  /** Returns the files in order of path, without hidden and empty ones. */
  public static List<InputFile> files(Path folder, InputSettings options) {
    InputFolder found = new InputFolder(options);
    for (Path at = folder.toAbsolutePath().normalize();
        at.getParent() != null && isPartition(at);
        at = at.getParent()) {
      requireNoLog(at.getParent());
    }
    found.visit(folder, Map.of());
    if (found.files.isEmpty()) {
      throw refusal(folder + " is a folder with no Parquet file. Check the path.");
    }
    return found.files;
  }

  private void visit(Path folder, Map<String, @Nullable String> partition) {
    requireNoLog(folder);
    for (Path child : children(folder)) {
      String name = child.getFileName().toString();
      boolean isHidden = name.startsWith("_") || name.startsWith(".");
      if (Files.isDirectory(child) && isPartition(child) && !name.startsWith(".")) {
        int equals = name.indexOf('=');
        String column = unescaped(name.substring(0, equals));
        String text = unescaped(name.substring(equals + 1));
        if (partition.containsKey(column)) {
          throw refusal(child + " names the partition column " + column + " twice. Load it alone.");
        }
        Map<String, @Nullable String> inner = new LinkedHashMap<>(partition);
        inner.put(column, text.isEmpty() || text.equals(NULL) ? null : text);
        visit(child, inner);
      } else if (!isHidden && Files.isDirectory(child)) {
        throw refusal(
            child
                + " is a folder, but not a partition's, which is named COLUMN=VALUE. Name the files or folders to load, as in "
                + folder.resolve("*.parquet")
                + ".");
      } else if (!isHidden && (!Files.exists(child) || child.toFile().length() > 0)) {
        add(new InputFile(child.toString(), child, options, partition), folder);
      }
    }
  }

  private void add(InputFile file, Path folder) {
    if (!file.isParquet()) {
      throw refusal(
          folder
              + " is a folder, and "
              + file.name()
              + " in it is not Parquet. Name the files in it, as in "
              + folder.resolve("*.csv")
              + ".");
    }
    InputFile first = files.isEmpty() ? file : files.get(0);
    if (!first.partition().keySet().equals(file.partition().keySet())) {
      throw file.refusal(
          "it is partitioned by %s, but %s by %s. Load the two layouts separately."
              .formatted(file.partition().keySet(), first.name(), first.partition().keySet()));
    }
    files.add(file);
  }

  private static List<Path> children(Path folder) {
    try (Stream<Path> listing = Files.list(folder)) {
      return listing.sorted().toList();
    } catch (IOException e) {
      throw InputFile.unreadable(folder.toString(), e);
    }
  }

  private static boolean isPartition(Path folder) {
    return String.valueOf(folder.getFileName()).indexOf('=') > 0;
  }

  private static void requireNoLog(Path folder) {
    for (String log : LOGS) {
      if (Files.exists(folder.resolve(log))) {
        throw refusal(
            folder
                + " is a folder with "
                + log
                + ", so it is a table, and its files may hold rows that were deleted. Export the table's rows, and load those.");
      }
    }
  }

  /** A plus sign, and a percent sign that starts no escape, stand for themselves. */
  private static String unescaped(String text) {
    return URLDecoder.decode(
        text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }

  private static InputException refusal(String message) {
    return new InputException(message, List.of(), null);
  }
}
