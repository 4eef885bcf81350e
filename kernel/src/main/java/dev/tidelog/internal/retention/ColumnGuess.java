package dev.tidelog.internal.retention;

import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.PartitionValues;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.retention.Granularity;
import dev.tidelog.retention.RetentionPolicy;
import dev.tidelog.schema.Field;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Holds the column that the schema suggests, for a policy that names none, against the files'
 * labels. A wrong guess drops live data and a refusal costs the user two words, so any doubt
 * refuses.
 */
final class ColumnGuess {
  private static final String MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)";

  /**
   * A year, a long number such as 250131 or an epoch, numbers in groups, or a month and a number.
   */
  private static final Pattern MAY_BE_TIME =
      Pattern.compile(
          "(19|20)\\d\\d|\\d{5}|\\d[-/._: qw]\\d|\\d[-/._ ]?"
              + MONTH
              + "|"
              + MONTH
              + "[a-z]{0,6}[-/._ ]?\\d",
          Pattern.CASE_INSENSITIVE);

  /** The default labels of years and months, which a store number or an account code also fits. */
  private static final Pattern YEAR_OR_MONTH = Pattern.compile("(\\d{4})(-\\d\\d)?");

  private static final int FIRST_LIKELY_YEAR = 1970;

  private final ColumnMapping mapping;
  private final Field column;
  private final List<Field> others;
  private final boolean mayHoldCodes;
  private final int lastLikelyYear;

  /** The columns that matter to the guess, and of which no label has been seen. */
  private final Set<Field> unseen;

  private @Nullable String doubt;

  ColumnGuess(
      RetentionPolicy policy, TimePartitions partitions, ColumnMapping mapping, Instant now) {
    boolean guessed = policy.column().isEmpty();
    this.mapping = mapping;
    this.column = partitions.column();
    this.others = guessed ? partitions.undecided() : List.of();
    this.mayHoldCodes = guessed && policy.pattern().isEmpty() && !partitions.isTimeByType(column);
    this.lastLikelyYear = now.atOffset(ZoneOffset.UTC).getYear() + 1;
    this.unseen = new LinkedHashSet<>(others);
    if (mayHoldCodes && policy.granularity() == Granularity.YEAR) {
      unseen.add(column);
    }
    if (policy.pattern().isPresent() && !others.isEmpty()) {
      doubt = "a pattern does not apply to it, and may be meant for '" + others.get(0).name() + "'";
    }
  }

  void consider(AddFile file) {
    if (doubt != null) {
      return;
    }
    for (Field other : others) {
      String label = labelOf(other, file);
      if (label != null && MAY_BE_TIME.matcher(label).find()) {
        doubt = "'%s' has the label '%s', which may be a time too".formatted(other.name(), label);
      }
    }
    String own = mayHoldCodes ? labelOf(column, file) : null;
    if (own != null && hasUnlikelyYear(own)) {
      doubt = "its label '" + own + "' may be a number and no year";
    }
  }

  /** Fails with {@code INVALID_POLICY} unless the labels so far leave no doubt. */
  void requireCertain() {
    String reason =
        doubt != null || unseen.isEmpty()
            ? doubt
            : "no label shows yet whether '" + unseen.iterator().next().name() + "' holds times";
    if (reason != null) {
      throw StoredPolicy.invalid(
          "The retention policy names no column, and the partition column '%s' would be a guess: %s. Nothing was changed. Name the column in the policy, as with ON COLUMN."
              .formatted(column.name(), reason));
    }
  }

  private boolean hasUnlikelyYear(String label) {
    Matcher period = YEAR_OR_MONTH.matcher(label);
    if (!period.matches()) {
      return false;
    }
    int year = Integer.parseInt(period.group(1));
    return year < FIRST_LIKELY_YEAR || year > lastLikelyYear;
  }

  private @Nullable String labelOf(Field partition, AddFile file) {
    String label = PartitionValues.text(file.partitionValues(), mapping.physicalName(partition));
    if (label != null) {
      unseen.remove(partition);
    }
    return label;
  }
}
