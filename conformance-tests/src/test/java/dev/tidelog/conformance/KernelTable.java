package dev.tidelog.conformance;

import dev.tidelog.schema.Schema;
import io.delta.kernel.DataWriteContext;
import io.delta.kernel.Operation;
import io.delta.kernel.Scan;
import io.delta.kernel.Snapshot;
import io.delta.kernel.TableManager;
import io.delta.kernel.Transaction;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.expressions.Literal;
import io.delta.kernel.expressions.Predicate;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.data.ScanStateRow;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterable;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** A local table as Delta Kernel sees it. */
record KernelTable(Path root) {
  static final Engine ENGINE = DefaultEngine.create(new Configuration());

  Snapshot latest() {
    return TableManager.loadSnapshot(root.toString()).build(ENGINE);
  }

  Snapshot at(long version) {
    return TableManager.loadSnapshot(root.toString()).atVersion(version).build(ENGINE);
  }

  Instant timeOf(long version) {
    return Instant.ofEpochMilli(at(version).getTimestamp(ENGINE));
  }

  long versionAt(Instant time) {
    return TableManager.loadSnapshot(root.toString())
        .atTimestamp(time.toEpochMilli(), latest())
        .build(ENGINE)
        .getVersion();
  }

  /** Returns the paths of a version's files from the table's root, in order. */
  List<String> files(long version) {
    return scanFiles(at(version).getScanBuilder().build()).stream()
        .map(file -> InternalScanFileUtils.getAddFileStatus(file).getPath())
        .map(path -> path.substring(path.indexOf(root.toString()) + root.toString().length() + 1))
        .sorted()
        .toList();
  }

  /**
   * Counts the files of the latest version that partition values and statistics cannot rule out.
   */
  int filesThatMayMatch(Predicate filter) {
    return scanFiles(latest().getScanBuilder().withFilter(filter).build()).size();
  }

  List<dev.tidelog.data.Row> rows(long version) throws IOException {
    return rows(at(version));
  }

  static List<dev.tidelog.data.Row> rows(Snapshot snapshot) throws IOException {
    Schema schema = Schema.fromJson(snapshot.getSchema().toJson());
    Scan scan = snapshot.getScanBuilder().build();
    Row state = scan.getScanState(ENGINE);
    List<dev.tidelog.data.Row> rows = new ArrayList<>();
    for (Row file : scanFiles(scan)) {
      CloseableIterator<ColumnarBatch> stored =
          ENGINE
              .getParquetHandler()
              .readParquetFiles(
                  Utils.singletonCloseableIterator(InternalScanFileUtils.getAddFileStatus(file)),
                  ScanStateRow.getPhysicalDataReadSchema(state),
                  Optional.empty())
              .map(FileReadResult::getData);
      for (FilteredColumnarBatch batch :
          Scan.transformPhysicalData(ENGINE, state, file, stored).toInMemoryList()) {
        rows.addAll(KernelValues.rows(schema, batch));
      }
    }
    return rows;
  }

  /** Appends rows of one partition as one file, and returns the version. */
  long append(List<dev.tidelog.data.Row> rows, Map<String, Literal> partition) throws IOException {
    Transaction transaction =
        latest().buildUpdateTableTransaction("test", Operation.WRITE).build(ENGINE);
    Row state = transaction.getTransactionState(ENGINE);
    FilteredColumnarBatch batch = KernelValues.batch(transaction.getSchema(ENGINE), rows);
    DataWriteContext context = Transaction.getWriteContext(ENGINE, state, partition);
    var files =
        ENGINE
            .getParquetHandler()
            .writeParquetFiles(
                context.getTargetDirectory(),
                Transaction.transformLogicalData(
                    ENGINE, state, Utils.singletonCloseableIterator(batch), partition),
                context.getStatisticsColumns());
    return commit(
        transaction,
        Transaction.generateAppendActions(ENGINE, state, files, context).toInMemoryList());
  }

  static long commit(Transaction transaction, List<Row> actions) {
    return transaction
        .commit(
            ENGINE,
            CloseableIterable.inMemoryIterable(Utils.toCloseableIterator(actions.iterator())))
        .getVersion();
  }

  private static List<Row> scanFiles(Scan scan) {
    return scan.getScanFiles(ENGINE).toInMemoryList().stream()
        .flatMap(batch -> batch.getRows().toInMemoryList().stream())
        .toList();
  }
}
