package dev.tidelog.bench;

import static io.delta.kernel.internal.util.Utils.singletonCloseableIterator;
import static io.delta.kernel.internal.util.Utils.toCloseableIterator;

import io.delta.kernel.DataWriteContext;
import io.delta.kernel.Operation;
import io.delta.kernel.Scan;
import io.delta.kernel.ScanBuilder;
import io.delta.kernel.Snapshot;
import io.delta.kernel.Table;
import io.delta.kernel.Transaction;
import io.delta.kernel.TransactionCommitResult;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.expressions.And;
import io.delta.kernel.expressions.Column;
import io.delta.kernel.expressions.Literal;
import io.delta.kernel.expressions.Predicate;
import io.delta.kernel.hook.PostCommitHook;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.TableImpl;
import io.delta.kernel.internal.data.ScanStateRow;
import io.delta.kernel.statistics.DataFileStatistics;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterable;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.DataFileStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import org.apache.hadoop.conf.Configuration;

/** Delta Kernel at its fastest: no local checksum files, only the checkpoint hook, and vectors. */
final class KernelContender implements Contender {
  private static final Map<String, String> PROPERTIES =
      Map.of(
          "delta.enableInCommitTimestamps",
          "true",
          "delta.checkpointInterval",
          Integer.toString(CHECKPOINT_INTERVAL));

  private final Engine engine;

  KernelContender() {
    Configuration conf = new Configuration();
    conf.set("fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem");
    this.engine = DefaultEngine.create(conf);
  }

  @Override
  public void commitFiles(Path path, int commits) throws IOException {
    Table table = create(path, new StructType().add("id", LongType.LONG));
    Column id = new Column("id");
    for (int i = 0; i < commits; i++) {
      Map<Column, Literal> bound = Map.of(id, Literal.ofLong(i));
      DataFileStatistics statistics =
          new DataFileStatistics(10, bound, bound, Map.of(id, 0L), Optional.empty());
      DataFileStatus file =
          new DataFileStatus(
              table.getPath(engine) + "/part-one-" + i + ".parquet",
              1000,
              1,
              Optional.of(statistics));
      commit(
          table.createTransactionBuilder(engine, "bench", Operation.WRITE).build(engine),
          singletonCloseableIterator(file));
    }
  }

  @Override
  public LongUnaryOperator versionsByTime(Path path) {
    TableImpl table = (TableImpl) Table.forPath(engine, path.toString());
    return millis -> table.getVersionBeforeOrAtTimestamp(engine, millis);
  }

  @Override
  public String files(Path path, Optional<Selection> selection) throws IOException {
    ScanBuilder scan = latest(path).getScanBuilder();
    if (selection.isEmpty()) {
      return totals(scan.build().getScanFiles(engine, true), true).answer();
    }
    Selection only = selection.get();
    Predicate ids =
        new And(
            new Predicate(">=", new Column("id"), Literal.ofLong(only.firstId())),
            new Predicate("<=", new Column("id"), Literal.ofLong(only.lastId())));
    Predicate day =
        new Predicate("=", new Column("day"), Literal.ofDate((int) only.day().toEpochDay()));
    return totals(scan.withFilter(new And(day, ids)).build().getScanFiles(engine), false).answer();
  }

  @Override
  public void checkpoint(Path path) throws IOException {
    latest(path).writeCheckpoint(engine);
  }

  @Override
  public String describe(Path path) throws IOException {
    Snapshot latest = latest(path);
    FileTotals totals = totals(latest.getScanBuilder().build().getScanFiles(engine), false);
    return latest.getVersion()
        + " "
        + latest.getTimestamp(engine)
        + " "
        + totals.files()
        + " "
        + totals.bytes();
  }

  @Override
  public void appendRows(Path path, int rows) throws IOException {
    // Kernel takes nothing but vectors.
    appendBatches(path, rows);
  }

  @Override
  public void appendBatches(Path path, int rows) throws IOException {
    Transaction transaction =
        create(path, KernelBatches.SCHEMA)
            .createTransactionBuilder(engine, "bench", Operation.WRITE)
            .build(engine);
    Row state = transaction.getTransactionState(engine);
    DataWriteContext context = Transaction.getWriteContext(engine, state, Map.of());
    CloseableIterator<FilteredColumnarBatch> physical =
        Transaction.transformLogicalData(
            engine, state, toCloseableIterator(KernelBatches.of(rows)), Map.of());
    commit(
        transaction,
        engine
            .getParquetHandler()
            .writeParquetFiles(
                context.getTargetDirectory(), physical, context.getStatisticsColumns()));
  }

  @Override
  public String scanRows(Path path) throws IOException {
    MixedRows seen = new MixedRows();
    Scan scan = latest(path).getScanBuilder().build();
    Row state = scan.getScanState(engine);
    for (Row file :
        scan.getScanFiles(engine).flatMap(FilteredColumnarBatch::getRows).toInMemoryList()) {
      CloseableIterator<ColumnarBatch> physical =
          engine
              .getParquetHandler()
              .readParquetFiles(
                  singletonCloseableIterator(InternalScanFileUtils.getAddFileStatus(file)),
                  ScanStateRow.getPhysicalDataReadSchema(state),
                  Optional.empty())
              .map(FileReadResult::getData);
      try (CloseableIterator<FilteredColumnarBatch> batches =
          Scan.transformPhysicalData(engine, state, file, physical)) {
        batches.forEachRemaining(batch -> KernelBatches.read(batch.getData(), seen));
      }
    }
    return seen.answer();
  }

  private Snapshot latest(Path path) {
    return Table.forPath(engine, path.toString()).getLatestSnapshot(engine);
  }

  private Table create(Path path, StructType schema) {
    Table table = Table.forPath(engine, path.toString());
    table
        .createTransactionBuilder(engine, "bench", Operation.CREATE_TABLE)
        .withSchema(engine, schema)
        .withTableProperties(engine, PROPERTIES)
        .build(engine)
        .commit(engine, CloseableIterable.emptyIterable());
    return table;
  }

  private void commit(Transaction transaction, CloseableIterator<DataFileStatus> files)
      throws IOException {
    Row state = transaction.getTransactionState(engine);
    CloseableIterator<Row> actions =
        Transaction.generateAppendActions(
            engine, state, files, Transaction.getWriteContext(engine, state, Map.of()));
    TransactionCommitResult result =
        transaction.commit(engine, CloseableIterable.inMemoryIterable(actions));
    for (PostCommitHook hook : result.getPostCommitHooks()) {
      if (hook.getType() == PostCommitHook.PostCommitHookType.CHECKPOINT) {
        hook.threadSafeInvoke(engine);
      }
    }
  }

  private static FileTotals totals(
      CloseableIterator<FilteredColumnarBatch> scanFiles, boolean withStatistics)
      throws IOException {
    FileTotals totals = new FileTotals();
    try (scanFiles) {
      while (scanFiles.hasNext()) {
        FilteredColumnarBatch batch = scanFiles.next();
        ColumnVector add = batch.getData().getColumnVector(InternalScanFileUtils.ADD_FILE_ORDINAL);
        StructType fields = (StructType) add.getDataType();
        ColumnVector paths = add.getChild(fields.indexOf("path"));
        ColumnVector sizes = add.getChild(fields.indexOf("size"));
        ColumnVector statistics = withStatistics ? add.getChild(fields.indexOf("stats")) : null;
        ColumnVector selected = batch.getSelectionVector().orElse(null);
        for (int row = 0; row < add.getSize(); row++) {
          if (selected == null || (!selected.isNullAt(row) && selected.getBoolean(row))) {
            totals.add(
                paths.getString(row),
                sizes.getLong(row),
                statistics == null ? "" : statistics.getString(row));
          }
        }
      }
    }
    return totals;
  }
}
