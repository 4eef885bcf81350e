package dev.tidelog.internal.write;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.internal.action.AddFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows in any order into any number of partitions, in bounded memory. The first partitions
 * get their files at once. Rows of the others are hashed into spill files, which are then written
 * out one by one in the same way, so no partition is split into many small files.
 */
public final class PartitionedWriter {
  private static final int MAX_OPEN_PARTITIONS = 256;
  private static final int MAX_OPEN_COLUMNS = 8192;
  private static final int SPILL_FILES = 16;

  /** Dictionaries and spare capacity make the heap in use about three times this. */
  private static final long MAX_BUFFERED_BYTES = 36 << 20;

  private static final int FILES_FINISHED_AT_ONCE = 4;

  private final StagedFiles staged;
  private final FileLayout layout;
  private final int level;
  private final int maxOpen;
  private final Map<List<@Nullable Object>, PartitionFiles> open = new LinkedHashMap<>();
  private final Map<Integer, OutputFile> spills = new TreeMap<>();
  private final Set<List<@Nullable Object>> previewed = new LinkedHashSet<>();

  public PartitionedWriter(StagedFiles staged, FileLayout layout) {
    this(staged, layout, 0);
  }

  private PartitionedWriter(StagedFiles staged, FileLayout layout, int level) {
    this.staged = staged;
    this.layout = layout;
    this.level = level;
    this.maxOpen =
        Math.max(
            SPILL_FILES,
            Math.min(MAX_OPEN_PARTITIONS, MAX_OPEN_COLUMNS / layout.rowSchema().size()));
  }

  public void write(ColumnBatch batch) {
    layout.byPartition(batch).forEach(this::write);
    limitMemory();
  }

  private void write(List<@Nullable Object> key, ColumnBatch rows) {
    if (staged.settings().preview()) {
      previewed.add(key);
    } else if (open.size() < maxOpen || open.containsKey(key)) {
      open.computeIfAbsent(key, this::newFiles).write(rows);
    } else {
      spills
          .computeIfAbsent(
              bucket(key), bucket -> SpillFiles.create(staged, layout.rowSchema(), layout.codec()))
          .write(rows);
    }
  }

  private PartitionFiles newFiles(List<@Nullable Object> key) {
    return new PartitionFiles(
        staged,
        layout,
        layout.partitionValues(key),
        staged.settings().fileSizeIn(layout.metadata()));
  }

  /** Makes all files durable, and returns them. */
  public List<AddFile> finish() {
    List<AddFile> files = new ArrayList<>();
    previewed.forEach(key -> files.add(PartitionFiles.placeholder(layout.partitionValues(key))));
    ParallelTasks.all(
            staged.root().requestThreads(),
            open.values(),
            staged.root().requestsAtOnce(FILES_FINISHED_AT_ONCE),
            PartitionFiles::finish)
        .forEach(files::addAll);
    open.clear();
    List<AddFile> spilled =
        spills.values().stream().map(spill -> spill.finish(Map.of(), null)).toList();
    spills.clear();
    spilled.forEach(spill -> files.addAll(writeOut(spill)));
    return files;
  }

  private void limitMemory() {
    while (true) {
      long spilling = spills.values().stream().mapToLong(OutputFile::bufferedBytes).sum();
      long writing = open.values().stream().mapToLong(PartitionFiles::bufferedBytes).sum();
      if (spilling + writing <= MAX_BUFFERED_BYTES) {
        return;
      } else if (spilling > MAX_BUFFERED_BYTES / 4) {
        spills.values().forEach(OutputFile::flush);
      } else {
        Collections.max(open.values(), Comparator.comparingLong(PartitionFiles::bufferedBytes))
            .flush();
      }
    }
  }

  /** Hashes differently at each level, or a spill file would never be split further. */
  private int bucket(List<@Nullable Object> key) {
    return new SplittableRandom(((long) key.hashCode() << Integer.SIZE) + level)
        .nextInt(SPILL_FILES);
  }

  private List<AddFile> writeOut(AddFile spill) {
    PartitionedWriter next = new PartitionedWriter(staged, layout, level + 1);
    try (ColumnBatches batches = SpillFiles.read(staged, spill, layout.rowSchema())) {
      BatchPipe.pipe(staged.root().environment().workers(), batches.iterator(), next::write);
    }
    staged.discard(spill.path());
    return next.finish();
  }
}
