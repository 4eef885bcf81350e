package dev.tidelog;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.action.PartitionValues;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.log.LogState;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A Parquet file of a table: one that a scan found, or one that an engine is about to add. */
public final class DataFile {
  private final AddFile action;
  private final @Nullable LogState state;

  /** Wraps a file that is live in a state. */
  DataFile(AddFile action, @Nullable LogState state) {
    this.action = action;
    this.state = state;
  }

  /**
   * Describes a file that an engine wrote and made durable. {@link Transaction#inspect} does so for
   * a file whose size and checksum the engine does not have.
   *
   * @param path not escaped; relative to the table's root, or absolute
   * @param partitionValues by column name, in Delta's text form, with "" for null
   * @param sha256 the SHA-256 of the file's bytes, in hexadecimal
   */
  public static DataFile of(
      String path, long size, Map<String, String> partitionValues, String sha256) {
    if (path.isEmpty()
        || size < 0
        || sha256.length() != 64
        || !sha256.chars().allMatch(HexFormat::isHexDigit)) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "The data file '"
              + path
              + "' needs a path, a size of at least 0, and a SHA-256 of 64 hexadecimal digits.");
    }
    Map<String, @Nullable String> values = new HashMap<>(partitionValues);
    return new DataFile(
        AddFile.of(LogPaths.encode(path), values, size, 0, null, sha256.toLowerCase(Locale.ROOT)),
        null);
  }

  /** Returns a copy with statistics, as the JSON that Delta stores under physical column names. */
  public DataFile withStatistics(String json) {
    try {
      Json.parseObject(json);
    } catch (IOException e) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "The statistics of "
              + path()
              + " are not a JSON object ("
              + Json.reason(e)
              + "). Correct them, or leave them out.",
          e);
    }
    return new DataFile(action.withStats(json), state);
  }

  /** Returns the path, decoded, and relative to the table's root unless it lies outside. */
  public String path() {
    return state == null
        ? LogPaths.decode(action.path())
        : state.root().paths().plain(action.path());
  }

  /** Returns the size in bytes. */
  public long size() {
    return action.size();
  }

  /** Returns the partition values by column name, in Delta's text form. A value may be null. */
  public Map<String, @Nullable String> partitionValues() {
    if (state == null) {
      return Collections.unmodifiableMap(action.partitionValues());
    }
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    for (String column : state.metadata().partitionColumns()) {
      String physical = state.columnMapping().physicalName(state.metadata().schema().field(column));
      values.put(column, PartitionValues.text(action.partitionValues(), physical));
    }
    return Collections.unmodifiableMap(values);
  }

  /** Returns the statistics, as the JSON that Delta stores. */
  public Optional<String> statistics() {
    return Optional.ofNullable(action.stats());
  }

  /** Returns the SHA-256 of the file's bytes, if Tidelog recorded it. */
  public Optional<String> sha256() {
    return action.sha256();
  }

  /** Returns how many of the file's rows a deletion vector hides. */
  public long deletedRows() {
    DeletionVector vector = action.deletionVector();
    return vector == null ? 0 : vector.cardinality();
  }

  AddFile action() {
    return action;
  }

  /** Returns the version that the file was found in, or null if an engine described it. */
  @Nullable LogState state() {
    return state;
  }

  /** Tells whether the file came from a table, and so has physical names and a time already. */
  boolean isFromTable() {
    return state != null;
  }

  /** Tells whether the file came from the table at this root. */
  boolean isFrom(TableRoot root) {
    return state != null && state.root().store().root().equals(root.store().root());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DataFile that
        && path().equals(that.path())
        && Objects.equals(action.deletionVector(), that.action.deletionVector());
  }

  @Override
  public int hashCode() {
    return path().hashCode();
  }

  @Override
  public String toString() {
    return path();
  }
}
