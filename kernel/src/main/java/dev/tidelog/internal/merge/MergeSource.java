package dev.tidelog.internal.merge;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.Protocol;
import dev.tidelog.internal.column.Batching;
import dev.tidelog.internal.column.BytesVector;
import dev.tidelog.internal.column.NumberVector;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.internal.column.VectorBuilder;
import dev.tidelog.internal.definition.Clustering;
import dev.tidelog.internal.definition.TargetTable;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.io.Environment;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.operation.Job;
import dev.tidelog.internal.scan.DataFileReader;
import dev.tidelog.internal.scan.OpenFile;
import dev.tidelog.internal.write.FileLayout;
import dev.tidelog.internal.write.PartitionFiles;
import dev.tidelog.internal.write.StagedFiles;
import dev.tidelog.internal.write.WriteSettings;
import dev.tidelog.schema.Schema;
import dev.tidelog.storage.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The source of a merge, read once and kept for as many passes as it takes. It is cut into pieces
 * that each fit in memory. One piece stays there; of several, each goes to a temporary file.
 */
final class MergeSource implements AutoCloseable {
  static final String MEMORY_OPTION = "tidelog.merge.memoryBytes";
  static final String FOLDER_OPTION = "tidelog.merge.spillFolder";

  /** What a row costs beyond its values, in the index of its piece. */
  private static final int INDEX_BYTES = 28;

  private static final int MAX_PIECE_ROWS = 1 << 24;

  private final Schema schema;
  private final Job job;
  private final TargetTable spillTable;
  private final List<ColumnBatch> held = new ArrayList<>();
  private final List<AddFile> spilled = new ArrayList<>();
  private final List<BitSet> dropped = new ArrayList<>();
  private @Nullable StagedFiles spill;
  private String folder = "";

  private MergeSource(Schema schema, Job job) {
    this.schema = schema;
    this.job = job;
    this.spillTable =
        new TargetTable(
            Protocol.BASE, Metadata.of("", schema, List.of(), Map.of(), 0), Clustering.NONE);
  }

  static MergeSource none(Job job) {
    return new MergeSource(Schema.of(), job);
  }

  /** Reads rows to their end, and closes them. */
  static MergeSource read(ColumnBatches rows, Job job) {
    MergeSource source = new MergeSource(rows.schema(), job);
    try (rows) {
      source.read(Batching.bounded(rows.iterator()));
      return source;
    } catch (RuntimeException | Error failure) {
      source.close();
      throw failure;
    }
  }

  private void read(Iterator<ColumnBatch> batches) {
    long budget = budget(job.basis().root().environment());
    while (batches.hasNext()) {
      Piece first = spill == null ? new Piece(schema, 1024) : null;
      PartitionFiles file = first == null ? newFile() : null;
      long bytes = 0;
      for (int rows = 0; bytes < budget && rows < MAX_PIECE_ROWS && batches.hasNext(); ) {
        ColumnBatch batch = batches.next();
        rows += batch.size();
        bytes += Batching.bytes(batch, 0, batch.size()) + (long) INDEX_BYTES * batch.size();
        if (first != null) {
          first.add(batch);
        } else {
          Objects.requireNonNull(file).write(batch);
        }
      }
      dropped.add(new BitSet());
      if (first != null && !batches.hasNext()) {
        held.add(first.build());
        return;
      } else if (first != null) {
        file = newFile();
        file.write(first.build());
      }
      spilled.addAll(Objects.requireNonNull(file).finish());
    }
  }

  private static long budget(Environment environment) {
    String given = environment.conf().get(MEMORY_OPTION);
    if (given != null && !given.matches("[1-9][0-9]{0,17}")) {
      throw Refusals.invalid(
          "The option %s is %s. Give a positive number of bytes.",
          MEMORY_OPTION, Refusals.quote(given));
    }
    return given == null ? Runtime.getRuntime().maxMemory() / 6 : Long.parseLong(given);
  }

  private PartitionFiles newFile() {
    if (spill == null) {
      Environment environment = job.basis().root().environment();
      Path parent =
          Path.of(
                  environment
                      .conf()
                      .getOrDefault(FOLDER_OPTION, System.getProperty("java.io.tmpdir")))
              .toAbsolutePath();
      try {
        // Only its owner can read a folder that is made so.
        folder = Files.createTempDirectory(parent, "tidelog-merge-").getFileName() + "/";
      } catch (IOException e) {
        throw new TidelogException(
            ErrorCode.STORAGE_FAILURE,
            "The source does not fit in memory, and no folder for it can be made in "
                + parent
                + ". Name another place in the option "
                + FOLDER_OPTION
                + ".",
            e);
      }
      Environment local = Environment.of(Stores.standard(Map.of()), environment.clock(), Map.of());
      spill =
          new StagedFiles(
              new TableRoot(parent.toUri(), local), WriteSettings.of(job.settings().approval()));
    }
    return new PartitionFiles(
        spill, FileLayout.inFolder(spillTable, folder), Map.of(), Long.MAX_VALUE);
  }

  Schema schema() {
    return schema;
  }

  int pieces() {
    return dropped.size();
  }

  /** Returns a piece's rows that are to be left out from now on, for the caller to add to. */
  BitSet dropped(int piece) {
    return dropped.get(piece);
  }

  /** Returns a piece as one batch, with the rows that are left out. */
  ColumnBatch load(int piece, IntPredicate columns) {
    if (spill == null) {
      return held.get(piece);
    }
    Piece rows = new Piece(schema, Math.toIntExact(spilled.get(piece).numRecords().orElseThrow()));
    stream(piece, columns, rows::add);
    return rows.build();
  }

  /** Reads a piece that is in a file. The columns that are not asked for hold nulls. */
  void stream(int piece, IntPredicate columns, Consumer<ColumnBatch> sink) {
    Set<String> unread =
        IntStream.range(0, schema.size())
            .filter(columns.negate())
            .mapToObj(i -> schema.field(i).name())
            .collect(Collectors.toSet());
    try (OpenFile file =
        new DataFileReader(
                Objects.requireNonNull(spill).root(), Protocol.BASE, spillTable.metadata())
            .open(spilled.get(piece), schema)) {
      for (int group = 0; group < file.parquet().groups(); group++) {
        file.read(group, unread).forEachRemaining(sink);
      }
    }
  }

  @Override
  public void close() {
    if (spill != null) {
      spill.discardWithFolders();
      spill.root().close();
    }
  }

  /** Copies batches into one. A batch's own bytes may lie in pages far larger than its rows. */
  private static final class Piece {
    private final Schema schema;
    private final VectorBuilder[] columns;
    private int size;

    Piece(Schema schema, int expected) {
      this.schema = schema;
      this.columns =
          schema.fields().stream()
              .map(field -> VectorBuilder.of(field.type(), expected))
              .toArray(VectorBuilder[]::new);
    }

    void add(ColumnBatch batch) {
      size += batch.size();
      for (int i = 0; i < columns.length; i++) {
        copy(Vector.of(batch, i), columns[i]);
      }
    }

    private static void copy(Vector values, VectorBuilder to) {
      for (int row = 0; row < values.size(); row++) {
        if (values instanceof NumberVector numbers && !values.isNull(row)) {
          to.addBits(numbers.bits()[row]);
        } else if (values instanceof BytesVector bytes && !values.isNull(row)) {
          to.addBytes(bytes.array(row), bytes.start(row), bytes.length(row));
        } else {
          to.add(values.get(row));
        }
      }
    }

    ColumnBatch build() {
      return Batching.batch(schema, size, i -> columns[i].build());
    }
  }
}
