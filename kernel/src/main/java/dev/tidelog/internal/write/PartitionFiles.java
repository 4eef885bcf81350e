package dev.tidelog.internal.write;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.io.Iterators;
import dev.tidelog.internal.parquet.ParquetReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes rows of one partition, and starts another file whenever one reaches the target size. */
public final class PartitionFiles {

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

  /** Writes a batch of the layout's {@linkplain FileLayout#rowSchema columns}. */
  public void write(ColumnBatch batch) {
    ColumnBatch stored = layout.stored(batch);
    for (int from = 0; from < stored.size(); ) {
      OutputFile file = file();
      from += file.write(stored, from, fileSize - file.size());
      if (file.size() >= fileSize) {
        // Rows that are still buffered count for more than they will take once they are compressed.
        file.flush();
        if (file.size() >= fileSize - fileSize / 4) {
          finish();
        }
      }
    }
  }

  /**
   * Appends all rows of another file's row group, and decodes only the columns that it cannot copy
   * as they are stored. If it can copy none, it does nothing and returns false.
   *
   * @param reading reads the row group, given the names of the columns that it can leave out
   */
  public boolean copy(
      ParquetReader source, int group, Function<Set<String>, Iterator<ColumnBatch>> reading) {
    // A null among stored row ids stands for its file's default, which the new file does not share.
    Set<Integer> copied = new HashSet<>(file().copyableColumns(source, group));
    copied.removeIf(layout::isHidden);
    if (!copied.isEmpty()) {
      Set<String> names = copied.stream().map(layout::storedColumn).collect(Collectors.toSet());
      file().copy(source, group, copied, Iterators.map(reading.apply(names), layout::stored));
    }
    return !copied.isEmpty();
  }

  private OutputFile file() {
    if (current == null) {
      String path = layout.newPath(partition, staged.root().environment().newId());
      current = new OutputFile(staged, path, layout.storedSchema(), layout.codec());
    }
    return current;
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
    if (current != null && !current.isEmpty()) {
      finished.add(current.finish(partition, layout.statistics()));
    }
    current = null;
    return finished;
  }
}
