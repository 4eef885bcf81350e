package dev.tidelog.internal.action;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A tombstone. Old writers leave out the partition values and the size. */
public record RemoveFile(
    String path,
    @Nullable Long deletionTimestamp,
    boolean dataChange,
    @Nullable Map<String, @Nullable String> partitionValues,
    @Nullable Long size,
    @Nullable DeletionVector deletionVector,
    @Nullable Long baseRowId,
    @Nullable Long defaultRowCommitVersion)
    implements FileAction {

  /** Returns the protocol's flag that the partition values and the size are present. */
  public boolean extendedFileMetadata() {
    return partitionValues != null && size != null;
  }

  @Override
  public RemoveFile withDataChange(boolean changesData) {
    return new RemoveFile(
        path,
        deletionTimestamp,
        changesData,
        partitionValues,
        size,
        deletionVector,
        baseRowId,
        defaultRowCommitVersion);
  }

  public RemoveFile withDeletionTimestamp(long millis) {
    return new RemoveFile(
        path,
        millis,
        dataChange,
        partitionValues,
        size,
        deletionVector,
        baseRowId,
        defaultRowCommitVersion);
  }

  /** Returns the file as it was live, without statistics. It needs the extended file metadata. */
  public AddFile asAdded() {
    return new AddFile(
        path,
        requireNonNull(partitionValues),
        requireNonNull(size),
        0,
        true,
        null,
        Map.of(),
        deletionVector,
        baseRowId,
        defaultRowCommitVersion,
        null);
  }
}
