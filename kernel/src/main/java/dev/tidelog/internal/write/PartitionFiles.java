package dev.tidelog.internal.write;

import dev.tidelog.internal.action.AddFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes rows of one partition, and starts another file whenever one reaches the target size. */
public final class PartitionFiles {
  /**
   * The most rows that go column by column at once. More would not stay in the processor's cache.
   */
  private static final int MAX_RUN = 512;

  private final StagedFiles staged;
  private final FileLayout layout;
  private final Map<String, @Nullable String> partition;
  private final long fileSize;

  private final List<AddFile> finished = new ArrayList<>();
  private @Nullable OutputFile current;

  public PartitionFiles(
      StagedFiles staged,
      FileLayout layout,
      Map<String, @Nullable String> partition,
      long fileSize) {
    this.staged = staged;
    this.layout = layout;
    this.partition = partition;
    this.fileSize = fileSize;
  }

  /** Returns what stands for a file that a dry run would write. */
  public static AddFile placeholder(Map<String, @Nullable String> partition) {
    return AddFile.of("", partition, 0, 0, null, null);
  }

  public void write(@Nullable Object[] row) {
    writeRun(Collections.singletonList(row));
  }

  /** Writes rows of one batch. Close to the target size they go one by one. */
  void writeAll(List<@Nullable Object[]> rows) {
    for (int from = 0, to; from < rows.size(); from = to) {
      long room = fileSize - (current == null ? 0 : current.size());
      to = Math.min(rows.size(), from + (room > 2 * BatchPipe.MAX_BYTES ? MAX_RUN : 1));
      writeRun(rows.subList(from, to));
    }
  }

  private void writeRun(List<@Nullable Object[]> rows) {
    OutputFile file = current;
    if (file == null) {
      String path = layout.newPath(partition, staged.root().environment().newId());
      file = new OutputFile(staged, path, layout.storedSchema(), layout.codec());
      current = file;
    }
    file.write(layout.stored(rows));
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
  public List<AddFile> finish() {
    if (current != null) {
      finished.add(current.finish(partition, layout.statistics()));
      current = null;
    }
    return finished;
  }
}
