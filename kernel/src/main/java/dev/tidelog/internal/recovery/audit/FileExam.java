package dev.tidelog.internal.recovery.audit;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.ColumnMapping;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.io.ReadAhead;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.parquet.FileErrors;
import dev.tidelog.internal.parquet.ParquetReader;
import dev.tidelog.internal.parquet.Projection;
import dev.tidelog.internal.recovery.NeededFile;
import dev.tidelog.internal.scan.DeletedRows;
import dev.tidelog.recovery.Depth;
import dev.tidelog.storage.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Examines a table's files by what the table itself knows of them. */
public record FileExam(TableRoot root, Depth depth) {
  private static final int AHEAD = 16;

  /** A stored vector has its length before it and its checksum after it. */
  private static final int VECTOR_FRAME = 8;

  List<FileState> of(List<Need> needs) {
    List<FileState> states = new ArrayList<>();
    try (ReadAhead<FileState> exams =
        ReadAhead.map(root.environment().workers(), needs.iterator(), AHEAD, this::of)) {
      exams.forEachRemaining(states::add);
    }
    return states;
  }

  public FileState of(Need need) {
    NeededFile file = need.file();
    try {
      Optional<Entry> found =
          root.stat(file.path()).filter(entry -> entry.kind() == Entry.Kind.FILE);
      if (found.isEmpty()) {
        return FileState.GONE;
      }
      long size = found.get().size();
      DeletionVector vector = need.vector();
      boolean rightSize =
          vector == null
              ? size == file.size()
              : size
                  >= (long) Objects.requireNonNullElse(vector.offset(), 1)
                      + vector.sizeInBytes()
                      + VECTOR_FRAME;
      if (!rightSize) {
        return FileState.WRONG_SIZE;
      }
      return depth == Depth.SIZE ? FileState.SOUND : content(need, size);
    } catch (TidelogException e) {
      return switch (e.code()) {
        case CORRUPT_DATA, CORRUPT_LOG -> FileState.DAMAGED;
        case VERSION_UNAVAILABLE -> FileState.GONE;
        // It is on a host that we may not ask, or holds a type that we cannot decode.
        case UNSAFE_OPERATION, UNSUPPORTED_FEATURE, UNSUPPORTED_STORE -> FileState.SOUND;
        default -> throw e;
      };
    }
  }

  private FileState content(Need need, long size) {
    NeededFile file = need.file();
    if (file.sha256() != null) {
      return root.sha256(file.path())
          .map(hash -> hash.equals(file.sha256()) ? FileState.SOUND : FileState.DAMAGED)
          .orElse(FileState.GONE);
    }
    if (need.vector() != null) {
      DeletedRows.load(root, file.path(), need.vector());
    } else {
      decode(file.path(), size);
    }
    return FileState.SOUND;
  }

  /** Without a recorded checksum, Parquet's own structure and page checksums are the evidence. */
  private void decode(String path, long size) {
    FileErrors errors = new FileErrors(root.describe(path), ErrorCode.CORRUPT_DATA);
    try (ParquetReader parquet =
        ParquetReader.open(
            root.openRanges(path, size).orElseThrow(errors::missing), size, errors)) {
      Projection everything = parquet.project(parquet.schema(), ColumnMapping.NONE);
      for (int group = 0; group < parquet.groups(); group++) {
        everything.read(group).forEachRemaining(batch -> {});
      }
    }
  }
}
