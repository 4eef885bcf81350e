package dev.tidelog.internal.recovery;

import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogListing;
import dev.tidelog.storage.Entry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Judges whether commit files still have the modification times that their writers gave them. */
public final class FileTimes {
  /** Writing a commit and a skewed clock explain this much. */
  private static final long MAX_DRIFT = Duration.ofMinutes(10).toMillis();

  /** Some stores keep whole seconds, so nothing finer counts as evidence. */
  private static final long GRAIN = 1000;

  private static final int MIN_FOR_PATTERN = 3;

  /** A commit file's time, and its writer's own record of it. */
  public record Sample(long fileMillis, @Nullable Long writerMillis) {}

  private FileTimes() {}

  /** Returns the samples of some versions, in order. */
  public static List<Sample> samples(LogListing listing, Collection<CommitFacts> commits) {
    List<Sample> samples = new ArrayList<>();
    for (CommitFacts commit : commits) {
      Entry file = listing.commits().get(commit.version());
      if (file != null) {
        samples.add(new Sample(file.modified().toEpochMilli(), commit.ownMillis()));
      }
    }
    return samples;
  }

  /** Tells whether the file times are far from the writers', bunched together, or out of order. */
  public static boolean lookReset(List<Sample> samples) {
    LongSummaryStatistics files = new LongSummaryStatistics();
    LongSummaryStatistics writers = new LongSummaryStatistics();
    int far = 0;
    int backwards = 0;
    long previous = Long.MIN_VALUE;
    for (Sample sample : samples) {
      backwards += sample.fileMillis() + MAX_DRIFT < previous ? 1 : 0;
      previous = sample.fileMillis();
      Long writer = sample.writerMillis();
      if (writer != null) {
        files.accept(sample.fileMillis());
        writers.accept(writer);
        far += Math.abs(sample.fileMillis() - writer) > MAX_DRIFT ? 1 : 0;
      }
    }
    if (writers.getCount() == 0) {
      return samples.size() >= MIN_FOR_PATTERN
          && (backwards * 4 >= samples.size() || span(samples) < GRAIN);
    }
    boolean bunched =
        (files.getMax() - files.getMin() + GRAIN / 4) * 4 < writers.getMax() - writers.getMin();
    boolean allAfter = files.getMin() > writers.getMax() + GRAIN;
    return far * 2L >= writers.getCount()
        || (writers.getCount() >= MIN_FOR_PATTERN && bunched && allAfter);
  }

  /** Returns how far the file times are from the writers' in all. */
  public static long drift(List<Sample> samples) {
    return samples.stream()
        .mapToLong(
            sample ->
                Math.abs(
                    sample.fileMillis()
                        - Objects.requireNonNullElse(sample.writerMillis(), sample.fileMillis())))
        .sum();
  }

  private static long span(List<Sample> samples) {
    LongSummaryStatistics times =
        samples.stream().mapToLong(Sample::fileMillis).summaryStatistics();
    return times.getMax() - times.getMin();
  }

  /** Gives a commit file its version's time, for other engines, where the store allows that. */
  public static void set(TableRoot root, long version, long millis) {
    root.doing(
        "set the time of",
        CommitLog.of(root).pathOf(version),
        (store, path) -> store.setModified(path, Instant.ofEpochMilli(millis)));
  }
}
