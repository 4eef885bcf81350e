package dev.tidelog.internal.retention;

import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.ColumnMapping;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.PartitionValues;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.retention.RetentionPolicy;
import dev.tidelog.retention.RetentionReport;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.StringJoiner;

/** Sorts a version's files into those that go and those that stay. It touches no store. */
final class RetentionPlan {
  private final RetentionPolicy policy;
  private final Instant boundary;
  private final ExpiryRule rule;
  private final LogPaths paths;
  private final Map<String, String> physicalNames = new LinkedHashMap<>();
  private final List<AddFile> expired = new ArrayList<>();
  private final List<RetentionReport.Skipped> skipped = new ArrayList<>();

  /** Fails with {@code INVALID_POLICY} if the policy does not fit the table. */
  RetentionPlan(
      RetentionPolicy policy,
      Instant now,
      Metadata metadata,
      ColumnMapping mapping,
      LogPaths paths) {
    this.policy = policy;
    this.boundary = policy.boundary(now);
    this.rule = TimePartitions.ruleFor(policy, metadata, mapping);
    this.paths = paths;
    for (String column : metadata.partitionColumns()) {
      physicalNames.put(column, mapping.physicalName(metadata.schema().field(column)));
    }
  }

  void consider(AddFile file) {
    ExpiryRule.Verdict verdict = rule.judge(file, boundary);
    if (verdict == ExpiryRule.Age.EXPIRED) {
      expired.add(file);
    } else if (verdict instanceof ExpiryRule.Doubt doubt) {
      skipped.add(new RetentionReport.Skipped(paths.plain(file.path()), doubt.reason()));
    }
  }

  List<AddFile> expired() {
    return Collections.unmodifiableList(expired);
  }

  RetentionReport report(long version) {
    return new RetentionReport(
        policy,
        boundary,
        expired.stream().map(file -> paths.plain(file.path())).sorted().toList(),
        expired.stream().map(this::partition).distinct().sorted().toList(),
        rows(),
        expired.stream().mapToLong(AddFile::size).sum(),
        skipped.stream().sorted(Comparator.comparing(RetentionReport.Skipped::path)).toList(),
        version);
  }

  private OptionalLong rows() {
    long rows = 0;
    for (AddFile file : expired) {
      OptionalLong stored = file.numRecords();
      if (stored.isEmpty()) {
        return stored;
      }
      DeletionVector deleted = file.deletionVector();
      rows += stored.getAsLong() - (deleted == null ? 0 : deleted.cardinality());
    }
    return OptionalLong.of(rows);
  }

  private String partition(AddFile file) {
    StringJoiner name = new StringJoiner("/");
    physicalNames.forEach(
        (column, physical) ->
            name.add(column + "=" + PartitionValues.text(file.partitionValues(), physical)));
    return name.toString();
  }
}
