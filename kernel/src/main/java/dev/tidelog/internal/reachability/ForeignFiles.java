package dev.tidelog.internal.reachability;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.storage.Entry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Keeps a table from being made over somebody else's files. Any engine's vacuum would take them for
 * the leftovers of a failed write.
 */
public final class ForeignFiles {
  /** The names that our writer gives to data, change and spill files. */
  private static final Pattern WRITTEN_BY_US =
      Pattern.compile("(part|cdc|spill)-" + NeededFile.UNIQUE + "\\.parquet");

  private ForeignFiles() {}

  /**
   * Fails unless a folder is empty, but for the files of a first write that crashed.
   *
   * @return the time to record as the new table's creation, which is after all those files
   */
  public static Instant requireRoomForATable(TableRoot root) {
    List<Instant> times = new ArrayList<>(List.of(root.environment().clock().instant()));
    requireNone(
        root,
        file -> {
          times.add(file.modified().plusMillis(1));
          return WRITTEN_BY_US.matcher(file.name()).matches();
        });
    return Collections.max(times);
  }

  /**
   * Fails with {@code UNSAFE_OPERATION} at the first table or file in a folder that is not ours.
   */
  public static void requireNone(TableRoot root, Predicate<Entry> isOurs) {
    new TableWalk(root, anyColumn -> true, file -> !Reachability.isTemporary(file))
        .run(
            folder -> {
              if (folder.isTable) {
                throw refusal(root, "the table " + folder.path);
              }
              for (Entry file : folder.files) {
                if (!isOurs.test(file)) {
                  throw refusal(root, "the file " + file.path());
                }
              }
            });
  }

  /**
   * Lists the files of a folder that is to become a table, by path and without the hidden ones. It
   * fails with {@code UNSAFE_OPERATION} where the listing would not show all of the folder's rows.
   */
  public static List<Entry> toConvert(TableRoot root) {
    List<Entry> files = new ArrayList<>();
    new TableWalk(root, anyColumn -> true, file -> !Reachability.isTemporary(file))
        .run(
            folder -> {
              if (folder.isTable || folder.hasLinks) {
                throw new TidelogException(
                    ErrorCode.UNSAFE_OPERATION,
                    root.describe(folder.path)
                        + (folder.isTable
                            ? " is a table of its own"
                            : " holds a link, which is not followed")
                        + ". Nothing was changed. Move it out of the folder to convert.");
              }
              files.addAll(folder.files);
            });
    files.sort(Comparator.comparing(Entry::path));
    return files;
  }

  private static TidelogException refusal(TableRoot root, String found) {
    return new TidelogException(
        ErrorCode.UNSAFE_OPERATION,
        root
            + " is not a table, and already holds "
            + found
            + ", which a vacuum of a table made there could delete. Nothing was changed. Choose a new or empty folder. To make a table of Parquet files where they lie, use Table.converting. If this is a table that has lost its log, repair it from a replica.");
  }
}
