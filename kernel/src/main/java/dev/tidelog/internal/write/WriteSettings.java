package dev.tidelog.internal.write;

import dev.tidelog.internal.action.AppTransaction;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.expression.Refusals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    @Nullable String userMetadata,
    BiConsumer<@Nullable Metadata, Metadata> approval) {
  /** Every reader of the history parses the note. */
  private static final int MAX_NOTE = 65_536;

  public static WriteSettings of(BiConsumer<@Nullable Metadata, Metadata> approval) {
    return new WriteSettings(List.of(), false, false, OptionalLong.empty(), null, approval);
  }

  /** Adds an application's version, in place of an earlier one of the same id. */
  public WriteSettings withApplication(AppTransaction transaction) {
    List<AppTransaction> all = new ArrayList<>(applications);
    all.removeIf(earlier -> earlier.appId().equals(transaction.appId()));
    all.add(transaction);
    return new WriteSettings(
        List.copyOf(all), mergesSchema, preview, fileSize, userMetadata, approval);
  }

  public WriteSettings merging() {
    return new WriteSettings(applications, true, preview, fileSize, userMetadata, approval);
  }

  public WriteSettings previewing() {
    return new WriteSettings(applications, mergesSchema, true, fileSize, userMetadata, approval);
  }

  public WriteSettings withUserMetadata(String note) {
    return new WriteSettings(
        applications, mergesSchema, preview, fileSize, requireShortNote(note), approval);
  }

  public static String requireShortNote(String note) {
    if (note.length() > MAX_NOTE) {
      throw Refusals.invalid(
          "The user metadata has %s characters, and a commit takes %s. Shorten it.",
          note.length(), MAX_NOTE);
    }
    return note;
  }

  /** Returns a commit's parameters with the user metadata among them. */
  public Map<String, String> noted(Map<String, String> parameters) {
    if (userMetadata == null) {
      return parameters;
    }
    Map<String, String> all = new HashMap<>(parameters);
    all.put(CommitInfo.USER_METADATA, userMetadata);
    return all;
  }

  public WriteSettings withFileSize(long bytes) {
    if (bytes < 1) {
      throw Refusals.invalid("The target file size is %s. Give a positive number of bytes.", bytes);
    }
    return new WriteSettings(
        applications, mergesSchema, preview, OptionalLong.of(bytes), userMetadata, approval);
  }

  /**
   * Returns the size at which a data file ends: the one that was asked for, or else the table's.
   */
  public long fileSizeIn(Metadata table) {
    return fileSize.orElseGet(() -> TableProperties.targetFileSize(table));
  }
}
