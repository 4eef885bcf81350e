package dev.tidelog.internal.commit;

import dev.tidelog.internal.action.AddFile;
import java.util.function.Predicate;

/**
 * What a change depends on, and so which other commits contradict it.
 *
 * @param range whether a file would have been read, had it been there
 * @param files whether the file at a plain path was read
 */
public record ReadSet(Predicate<AddFile> range, Predicate<String> files) {
  public static final ReadSet NOTHING = new ReadSet(file -> false, path -> false);
  public static final ReadSet WHOLE_TABLE = new ReadSet(file -> true, path -> true);

  public boolean isNothing() {
    return equals(NOTHING);
  }

  public ReadSet and(ReadSet other) {
    return isNothing() ? other : new ReadSet(range.or(other.range), files.or(other.files));
  }
}
