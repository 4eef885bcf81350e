package dev.tidelog.internal.retention;

import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.retention.PolicyStatement;
import dev.tidelog.retention.RetentionPolicy;
import dev.tidelog.retention.RetentionReport;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.FieldMetadata;
import dev.tidelog.schema.Schema;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A table that is metadata alone, for asking what a policy would drop. */
record PartitionedLog(Metadata metadata, ColumnMapping mapping) {
  private static final LogPaths PATHS = new LogPaths(URI.create("file:///t/"));

  static PartitionedLog by(Field... partitions) {
    List<Field> fields = new ArrayList<>(Schema.parse("at timestamp, born date").fields());
    fields.addAll(List.of(partitions));
    List<String> names = Stream.of(partitions).map(Field::name).toList();
    return new PartitionedLog(
        Metadata.of("id", new Schema(fields), names, Map.of(), 0), ColumnMapping.NONE);
  }

  static Field column(String definition) {
    return Schema.parse(definition).field(0);
  }

  static Field generated(String definition, String expression) {
    return column(definition)
        .withMetadata(FieldMetadata.EMPTY.with("delta.generationExpression", expression));
  }

  /** Returns a file of one row, with statistics if its greatest {@code at} is given. */
  static AddFile file(Map<String, String> labels, Object newest) {
    String stats =
        newest == null ? null : "{\"numRecords\":1,\"maxValues\":{\"at\":\"" + newest + "\"}}";
    return AddFile.of("f", labels, 10, 0, stats, null);
  }

  static AddFile file(String label, Object newest) {
    return file(Collections.singletonMap("p", label), newest);
  }

  RetentionPlan plan(RetentionPolicy policy, Instant now) {
    return new RetentionPlan(policy, now, metadata, mapping, PATHS);
  }

  RetentionReport report(String clause, String now, AddFile... files) {
    String sql = "ALTER TABLE t SET POLICY (RETENTION=" + clause + ")";
    RetentionPlan plan =
        plan(PolicyStatement.parse(sql).policy().orElseThrow(), Instant.parse(now));
    Stream.of(files).forEach(plan::consider);
    return plan.report(0);
  }

  boolean drops(String clause, String now, AddFile file) {
    return !report(clause, now, file).dropped().isEmpty();
  }
}
