package dev.tidelog.internal.scan;

import dev.tidelog.filter.Filter;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.ChangeFile;
import dev.tidelog.internal.action.DeletionVector;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One file to read, and which of its rows.
 *
 * @param path as the log spells it
 * @param size null where an old tombstone does not say
 * @param hidden the rows to leave out
 * @param only if not null, the rows to keep of those that are left
 * @param constants values for columns that are in no file, by name
 * @param where if not null, replaces the scan's filter for this file
 */
record FileRead(
    String path,
    @Nullable Long size,
    Map<String, @Nullable String> partitionValues,
    @Nullable DeletionVector hidden,
    @Nullable DeletionVector only,
    Map<String, Object> constants,
    @Nullable Filter where,
    int firstGroup,
    int endGroup) {

  /** Describes a read of all row groups. */
  FileRead(
      String path,
      @Nullable Long size,
      Map<String, @Nullable String> partitionValues,
      @Nullable DeletionVector hidden,
      @Nullable DeletionVector only,
      Map<String, Object> constants,
      @Nullable Filter where) {
    this(path, size, partitionValues, hidden, only, constants, where, 0, Integer.MAX_VALUE);
  }

  /** Returns this read for the row groups from {@code first} to before {@code end}. */
  FileRead ofGroups(int first, int end) {
    return new FileRead(path, size, partitionValues, hidden, only, constants, where, first, end);
  }

  static FileRead of(ChangeFile file, Filter where, Map<String, Object> constants) {
    return new FileRead(
        file.path(), file.size(), file.partitionValues(), null, null, constants, where);
  }

  static FileRead of(AddFile file, Map<String, Object> constants) {
    return new FileRead(
        file.path(),
        file.size(),
        file.partitionValues(),
        file.deletionVector(),
        null,
        constants,
        null);
  }
}
