package dev.tidelog.internal.write;

import dev.tidelog.internal.action.AppTransaction;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.expression.Refusals;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The options of one operation.
 *
 * @param approval fails if a layer above this one objects to new metadata; it gets the old, if any,
 *     and the new
 */
public record WriteSettings(
    List<AppTransaction> applications,
    boolean mergesSchema,
    boolean preview,
    OptionalLong fileSize,
    BiConsumer<@Nullable Metadata, Metadata> approval) {

  public static WriteSettings of(BiConsumer<@Nullable Metadata, Metadata> approval) {
    return new WriteSettings(List.of(), false, false, OptionalLong.empty(), approval);
  }

  /** Adds an application's version, in place of an earlier one of the same id. */
  public WriteSettings withApplication(AppTransaction transaction) {
    List<AppTransaction> all = new ArrayList<>(applications);
    all.removeIf(earlier -> earlier.appId().equals(transaction.appId()));
    all.add(transaction);
    return new WriteSettings(List.copyOf(all), mergesSchema, preview, fileSize, approval);
  }

  public WriteSettings merging() {
    return new WriteSettings(applications, true, preview, fileSize, approval);
  }

  public WriteSettings previewing() {
    return new WriteSettings(applications, mergesSchema, true, fileSize, approval);
  }

  public WriteSettings withFileSize(long bytes) {
    if (bytes < 1) {
      throw Refusals.invalid("The target file size is %s. Give a positive number of bytes.", bytes);
    }
    return new WriteSettings(applications, mergesSchema, preview, OptionalLong.of(bytes), approval);
  }

  /**
   * Returns the size at which a data file ends: the one that was asked for, or else the table's.
   */
  public long fileSizeIn(Metadata table) {
    return fileSize.orElseGet(() -> TableProperties.targetFileSize(table));
  }
}
