package dev.tidelog.internal.action;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tidelog.internal.json.Json;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A data file that joins the table.
 *
 * @param partitionValues by physical column name; a value may be null
 * @param stats the statistics as JSON, parsed only by those who need them
 */
public record AddFile(
    String path,
    Map<String, @Nullable String> partitionValues,
    long size,
    long modificationTime,
    boolean dataChange,
    @Nullable String stats,
    Map<String, String> tags,
    @Nullable DeletionVector deletionVector,
    @Nullable Long baseRowId,
    @Nullable Long defaultRowCommitVersion,
    @Nullable String clusteringProvider)
    implements FileAction {

  private static final String CHECKSUM_TAG = "tidelog.checksum";

  /** The tag's format version, then its algorithm. */
  private static final String CHECKSUM_PREFIX = "1:sha256:";

  /** Returns a new file that changes the table's data. */
  public static AddFile of(
      String path,
      Map<String, @Nullable String> partitionValues,
      long size,
      long modificationTime,
      @Nullable String stats,
      @Nullable String sha256) {
    Map<String, String> tags =
        sha256 == null ? Map.of() : Map.of(CHECKSUM_TAG, CHECKSUM_PREFIX + sha256);
    return new AddFile(
        path, partitionValues, size, modificationTime, true, stats, tags, null, null, null, null);
  }

  /** Returns the file's SHA-256, if Tidelog recorded one in a form that this version knows. */
  public Optional<String> sha256() {
    return Optional.ofNullable(tags.get(CHECKSUM_TAG))
        .filter(tag -> tag.startsWith(CHECKSUM_PREFIX))
        .map(tag -> tag.substring(CHECKSUM_PREFIX.length()));
  }

  /** Returns the rows in the data file, deleted ones included, if the statistics say. */
  public OptionalLong numRecords() {
    if (stats == null) {
      return OptionalLong.empty();
    }
    try (JsonParser in = Json.FACTORY.createParser(stats)) {
      in.nextToken();
      for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
        if (in.nextToken() == JsonToken.VALUE_NUMBER_INT && name.equals("numRecords")) {
          return OptionalLong.of(in.getLongValue());
        }
        in.skipChildren();
      }
      return OptionalLong.empty();
    } catch (IOException unreadable) {
      return OptionalLong.empty();
    }
  }

  public AddFile withStats(@Nullable String json) {
    return new AddFile(
        path,
        partitionValues,
        size,
        modificationTime,
        dataChange,
        json,
        tags,
        deletionVector,
        baseRowId,
        defaultRowCommitVersion,
        clusteringProvider);
  }

  /** Returns this file with the partition values and the time under which it joins a table. */
  public AddFile placed(Map<String, @Nullable String> partition, long millis) {
    return new AddFile(
        path,
        partition,
        size,
        millis,
        dataChange,
        stats,
        tags,
        deletionVector,
        baseRowId,
        defaultRowCommitVersion,
        clusteringProvider);
  }

  @Override
  public AddFile withDataChange(boolean changesData) {
    return new AddFile(
        path,
        partitionValues,
        size,
        modificationTime,
        changesData,
        stats,
        tags,
        deletionVector,
        baseRowId,
        defaultRowCommitVersion,
        clusteringProvider);
  }

  public AddFile withRowIds(@Nullable Long firstRowId, @Nullable Long commitVersion) {
    return new AddFile(
        path,
        partitionValues,
        size,
        modificationTime,
        dataChange,
        stats,
        tags,
        deletionVector,
        firstRowId,
        commitVersion,
        clusteringProvider);
  }

  public AddFile withTag(String key, String value) {
    Map<String, String> all = new TreeMap<>(tags);
    all.put(key, value);
    return new AddFile(
        path,
        partitionValues,
        size,
        modificationTime,
        dataChange,
        stats,
        all,
        deletionVector,
        baseRowId,
        defaultRowCommitVersion,
        clusteringProvider);
  }

  public AddFile clusteredBy(@Nullable String provider) {
    return new AddFile(
        path,
        partitionValues,
        size,
        modificationTime,
        dataChange,
        stats,
        tags,
        deletionVector,
        baseRowId,
        defaultRowCommitVersion,
        provider);
  }

  /** Returns the action that removes this file. The commit fills in the deletion time. */
  public RemoveFile remove(boolean changesData) {
    return new RemoveFile(
        path,
        null,
        changesData,
        partitionValues,
        size,
        deletionVector,
        baseRowId,
        defaultRowCommitVersion);
  }
}
