package dev.tidelog.internal.write;

import dev.tidelog.internal.action.AddFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes rows of one partition, and starts another file whenever one reaches the target size. */
final class PartitionFiles {
  private final StagedFiles staged;
  private final FileLayout layout;
  private final Map<String, @Nullable String> partition;
  private final long fileSize;
  private final @Nullable Object[] scratch;
  private final List<AddFile> finished = new ArrayList<>();
  private @Nullable OutputFile current;

  PartitionFiles(
      StagedFiles staged,
      FileLayout layout,
      Map<String, @Nullable String> partition,
      long fileSize) {
    this.staged = staged;
    this.layout = layout;
    this.partition = partition;
    this.fileSize = fileSize;
    this.scratch = new Object[layout.storedSchema().size()];
  }

  /** Returns what stands for a file that a dry run would write. */
  static AddFile placeholder(Map<String, @Nullable String> partition) {
    return AddFile.of("", partition, 0, 0, null, null);
  }

  void write(@Nullable Object[] row) {
    OutputFile file = current;
    if (file == null) {
      String path = layout.newPath(partition, staged.root().environment().newId());
      file = new OutputFile(staged, path, layout.storedSchema(), layout.codec());
      current = file;
    }
    file.write(layout.stored(row, scratch));
    if (file.size() >= fileSize) {
      finish();
    }
  }

  long bufferedBytes() {
    return current == null ? 0 : current.bufferedBytes();
  }

  void flush() {
    if (current != null) {
      current.flush();
    }
  }

  /** Ends the open file, and returns all files so far. */
  List<AddFile> finish() {
    if (current != null) {
      finished.add(current.finish(partition, layout.statistics()));
      current = null;
    }
    return finished;
  }
}
