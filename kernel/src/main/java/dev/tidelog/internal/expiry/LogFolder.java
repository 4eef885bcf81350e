package dev.tidelog.internal.expiry;

import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogFile;
import dev.tidelog.internal.reachability.HadoopChecksums;
import dev.tidelog.storage.Entry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** One pass over {@code _delta_log}, which keeps 8 bytes for a commit. */
public final class LogFolder {
  /** Ours, Spark's {@code .N.json.UUID.tmp}, and delta-rs's {@code _commit_UUID.json.tmp}. */
  private static final Pattern TEMPORARY = Pattern.compile("[._0-9].*\\.tmp");

  private final long[] commits;
  private final NavigableSet<Long> checkpoints = new TreeSet<>();
  private final List<Entry> temporaries = new ArrayList<>();
  private final HadoopChecksums companions = new HadoopChecksums();

  /** Lists the folder. Commits after {@code head} are left out. */
  public LogFolder(TableRoot root, long head) {
    CommitLog log = CommitLog.of(root);
    LongStream.Builder found = LongStream.builder();
    root.list(
        TableRoot.LOG,
        "",
        entry -> {
          Optional<LogFile> file = log.identify(entry);
          if (file.isPresent() && file.get().version() <= head) {
            if (file.get().kind() == LogFile.Kind.COMMIT) {
              found.add(file.get().version());
            } else if (file.get().isCheckpoint()) {
              checkpoints.add(file.get().version());
            }
          } else if (entry.kind() == Entry.Kind.FILE
              && !companions.note(entry)
              && isTemporary(entry)) {
            temporaries.add(entry);
          }
          return true;
        });
    this.commits = found.build().toArray();
  }

  /** Returns the oldest commit, listing no further. */
  public static Optional<Long> firstCommit(TableRoot root) {
    return first(root, 0, file -> file.kind() == LogFile.Kind.COMMIT);
  }

  /** Returns the oldest checkpoint after a version, listing no further. */
  public static Optional<Long> firstCheckpointAfter(TableRoot root, long version) {
    return first(root, version + 1, LogFile::isCheckpoint);
  }

  public static boolean isTemporary(Entry entry) {
    return TEMPORARY.matcher(entry.name()).matches();
  }

  /** Returns the versions that have a commit, in order. The caller must not change them. */
  public long[] commits() {
    return commits;
  }

  public boolean hasCommit(long version) {
    return Arrays.binarySearch(commits, version) >= 0;
  }

  /** Returns the versions that have a checkpoint or a part of one. */
  public NavigableSet<Long> checkpoints() {
    return checkpoints;
  }

  public List<Entry> temporaries() {
    return temporaries;
  }

  public HadoopChecksums companions() {
    return companions;
  }

  private static Optional<Long> first(TableRoot root, long from, Predicate<LogFile> wanted) {
    List<Long> found = new ArrayList<>();
    CommitLog.of(root)
        .forEachFile(
            from,
            file -> {
              if (wanted.test(file)) {
                found.add(file.version());
              }
              return found.isEmpty();
            });
    return found.stream().findFirst();
  }
}
