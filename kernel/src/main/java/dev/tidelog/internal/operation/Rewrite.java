package dev.tidelog.internal.operation;

import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.definition.RowTracking;
import dev.tidelog.internal.definition.SchemaRules;
import dev.tidelog.internal.rows.ArrayRow;
import dev.tidelog.internal.scan.DataFileReader;
import dev.tidelog.internal.write.FileLayout;
import dev.tidelog.internal.write.PartitionFiles;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Copies rows from files of one partition into a new file, with their row ids where those are
 * tracked.
 */
final class Rewrite {
  private final Job job;
  private final int columns;
  private final List<Field> tracking;
  private final FileLayout layout;
  private final Schema wanted;

  Rewrite(Job job) {
    SchemaRules.requireStorable(job.basis().metadata());
    this.job = job;
    this.columns = job.basis().metadata().schema().size();
    this.tracking = RowTracking.columns(job.basis());
    this.layout = FileLayout.data(job.destination(), tracking);
    List<Field> fields = new ArrayList<>(layout.rowSchema().fields());
    if (!tracking.isEmpty()) {
      fields.add(DataFileReader.ROW_INDEX);
    }
    this.wanted = new Schema(fields);
  }

  /**
   * Copies the rows to keep. Partition values stay as they were spelled, since a time may lack its
   * zone.
   */
  List<AddFile> copy(List<AddFile> sources, Predicate<Row> keep) {
    Map<String, @Nullable String> partition = sources.get(0).partitionValues();
    if (job.settings().preview()) {
      return List.of(PartitionFiles.placeholder(partition));
    }
    PartitionFiles out = new PartitionFiles(job.staged(), layout, partition, Long.MAX_VALUE);
    for (AddFile source : sources) {
      try (Rows rows = job.reader().read(source, wanted)) {
        for (Row row : rows) {
          if (keep.test(row)) {
            out.write(values(source, row));
          }
        }
      }
    }
    return out.finish();
  }

  private @Nullable Object[] values(AddFile source, Row row) {
    @Nullable Object[] values = ArrayRow.valuesOf(row, columns + tracking.size());
    if (!tracking.isEmpty()) {
      Long base = source.baseRowId();
      if (values[columns] == null && base != null) {
        values[columns] = base + row.getLong(columns + tracking.size());
      }
      if (values[columns + 1] == null) {
        values[columns + 1] = source.defaultRowCommitVersion();
      }
    }
    return values;
  }
}
