package dev.tidelog.internal.action;

import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a reader needs of the file actions, so that a checkpoint can skip the rest.
 *
 * @param statistics whether adds need their {@code stats}
 * @param tombstones whether removes are wanted as well as adds
 * @param partitions keeps the adds whose partition values pass; safe for many threads
 */
public record FileProjection(
    boolean statistics, boolean tombstones, Predicate<Map<String, @Nullable String>> partitions) {
  public static final FileProjection EVERYTHING = new FileProjection(true, true, values -> true);
  public static final FileProjection FILES = new FileProjection(true, false, values -> true);
  public static final FileProjection FILES_WITHOUT_STATISTICS =
      new FileProjection(false, false, values -> true);

  public FileProjection inPartitions(Predicate<Map<String, @Nullable String>> filter) {
    return new FileProjection(statistics, tombstones, filter);
  }
}
