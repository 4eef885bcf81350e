package dev.tidelog.internal.recovery.audit;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.DataSchema;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.io.ReadAhead;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.internal.parquet.FileErrors;
import dev.tidelog.internal.parquet.ParquetReader;
import dev.tidelog.internal.parquet.Projection;
import dev.tidelog.internal.reachability.NeededFile;
import dev.tidelog.internal.scan.DeletedRows;
import dev.tidelog.recovery.Depth;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Examines a table's files by what the table itself knows of them. */
public record FileChecker(TableRoot root, Depth depth) {
  private static final int AHEAD = 16;

  /** A stored vector has its length before it and its checksum after it. */
  private static final int VECTOR_FRAME = 8;

  List<FileState> ofAll(List<FileNeed> needs) {
    List<FileState> states = new ArrayList<>();
    try (ReadAhead<FileState> exams =
        depth == Depth.CONTENT
            ? ReadAhead.map(
                root.environment().workers(), needs.iterator(), AHEAD, need -> of(need.use()))
            : root.requestEach(needs.iterator(), AHEAD, need -> of(need.use()))) {
      exams.forEachRemaining(states::add);
    }
    return states;
  }

  public FileState of(FileUse use) {
    try {
      long size = root.sizeOf(use.file().path());
      if (size < 0) {
        return FileState.GONE;
      }
      return use.vector() == null ? ofParquet(use, size) : ofVector(use.file(), use.vector(), size);
    } catch (TidelogException e) {
      return switch (e.code()) {
        case CORRUPT_DATA, CORRUPT_LOG -> FileState.DAMAGED;
        case VERSION_UNAVAILABLE -> FileState.GONE;
        case UNSAFE_OPERATION, UNSUPPORTED_FEATURE, UNSUPPORTED_STORE -> FileState.UNEXAMINED;
        default -> throw e;
      };
    }
  }

  private FileState ofVector(NeededFile file, DeletionVector vector, long size) {
    long start = Objects.requireNonNullElse(vector.offset(), 1);
    if (size < start + vector.sizeInBytes() + VECTOR_FRAME) {
      return FileState.DAMAGED;
    }
    if (depth == Depth.CONTENT) {
      DeletedRows.load(root, file.path(), vector);
    }
    return FileState.SOUND;
  }

  /** A file is decoded only where its size and its checksum leave a doubt. */
  private FileState ofParquet(FileUse use, long size) {
    NeededFile file = use.file();
    boolean isAsRecorded =
        size == file.size()
            && (depth != Depth.CONTENT
                || file.sha256() == null
                || root.sha256(file.path()).equals(Optional.of(file.sha256())));
    if (!isAsRecorded || (depth == Depth.CONTENT && file.sha256() == null)) {
      decode(file, use.schema());
    }
    return isAsRecorded ? FileState.SOUND : FileState.ALTERED;
  }

  /** Reads every value as a scan would, which also tries Parquet's page checksums. */
  private void decode(NeededFile file, @Nullable DataSchema schema) {
    FileErrors errors = new FileErrors(root.describe(file.path()), ErrorCode.CORRUPT_DATA);
    try (ParquetReader parquet =
        ParquetReader.open(
            root.openRanges(file.path(), file.size()).orElseThrow(errors::missing),
            file.size(),
            errors)) {
      Projection everything =
          schema == null
              ? parquet.project(parquet.schema(), ColumnMapping.NONE)
              : parquet.project(schema.storedColumns(), schema.mapping());
      for (int group = 0; group < parquet.groups(); group++) {
        everything.read(group).forEachRemaining(batch -> {});
      }
    }
  }
}
