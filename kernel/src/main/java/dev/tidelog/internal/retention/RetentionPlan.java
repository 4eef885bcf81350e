package dev.tidelog.internal.retention;

import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.PartitionValues;
import dev.tidelog.internal.commit.RemovedFiles;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.retention.RetentionPolicy;
import dev.tidelog.retention.RetentionReport;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Sorts a version's files into those that go and those that stay. It touches no store. */
final class RetentionPlan {
  private final RetentionPolicy policy;
  private final Instant boundary;
  private final TimePartitions partitions;
  private final ExpiryRule rule;
  private final ColumnGuess guess;
  private final LogPaths paths;
  private final Map<String, String> physicalNames = new LinkedHashMap<>();
  private final RemovedFiles expired = new RemovedFiles();
  private final Set<String> expiredPartitions = new TreeSet<>();
  private final List<RetentionReport.Skipped> skipped = new ArrayList<>();
  private long bytes;
  private OptionalLong rows = OptionalLong.of(0);
  private boolean hasFiles;
  private boolean fitsALabel;
  private ExpiryRule.@Nullable Doubt misfit;

  /** Fails with {@code INVALID_POLICY} if the policy does not fit the schema. */
  RetentionPlan(
      RetentionPolicy policy,
      Instant now,
      Metadata metadata,
      ColumnMapping mapping,
      LogPaths paths) {
    this.partitions = new TimePartitions(policy, metadata, mapping);
    this.rule = partitions.rule();
    this.policy = partitions.resolved();
    this.guess = new ColumnGuess(policy, partitions, mapping, now);
    this.boundary = policy.boundary(now);
    this.paths = paths;
    for (String column : metadata.partitionColumns()) {
      physicalNames.put(column, mapping.physicalName(metadata.schema().field(column)));
    }
  }

  void consider(AddFile file) {
    ExpiryRule.Verdict verdict = rule.judge(file, boundary);
    hasFiles = true;
    guess.consider(file);
    partitions.requireOrder(file);
    fitsALabel |= verdict.fit() == ExpiryRule.Fit.FITS;
    if (verdict == ExpiryRule.Age.EXPIRED) {
      expire(file);
    } else if (verdict instanceof ExpiryRule.Doubt doubt) {
      skipped.add(new RetentionReport.Skipped(paths.plain(file.path()), doubt.reason()));
      misfit = doubt.fit() == ExpiryRule.Fit.OTHER_FORM ? doubt : misfit;
    }
  }

  /** Returns the policy, which now names its column. */
  RetentionPolicy policy() {
    return policy;
  }

  /** Fails with {@code INVALID_POLICY} if the files leave the column in doubt, or no label fits. */
  void requireStorable() {
    guess.requireCertain();
    if (!fitsALabel && misfit != null) {
      throw StoredPolicy.invalid(
          "The policy %s fits none of the table's labels, so it can drop nothing. In one file, %s. Give the policy the column that holds the time and the pattern of its labels, or remove the policy."
              .formatted(policy, misfit.reason()));
    }
  }

  /** Does the same for one run, which can do no harm to a table without files. */
  void requireRunnable() {
    if (hasFiles) {
      requireStorable();
    }
  }

  RemovedFiles expired() {
    return expired;
  }

  RetentionReport report(long version) {
    return new RetentionReport(
        policy,
        boundary,
        expired.paths(paths).stream().sorted().toList(),
        List.copyOf(expiredPartitions),
        rows,
        bytes,
        skipped.stream().sorted(Comparator.comparing(RetentionReport.Skipped::path)).toList(),
        version);
  }

  private void expire(AddFile file) {
    expired.add(file.remove(true));
    expiredPartitions.add(partition(file));
    bytes += file.size();
    OptionalLong stored = rows.isPresent() ? file.numRecords() : rows;
    DeletionVector deleted = file.deletionVector();
    rows =
        stored.isEmpty()
            ? stored
            : OptionalLong.of(
                rows.getAsLong()
                    + stored.getAsLong()
                    - (deleted == null ? 0 : deleted.cardinality()));
  }

  private String partition(AddFile file) {
    StringJoiner name = new StringJoiner("/");
    physicalNames.forEach(
        (column, physical) ->
            name.add(column + "=" + PartitionValues.text(file.partitionValues(), physical)));
    return name.toString();
  }
}
