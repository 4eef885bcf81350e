package dev.tidelog.internal.recovery.audit;

import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.log.LogFile;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.recovery.Finding;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** What one walk of a log found, apart from its data files. */
public final class Survey {
  /**
   * A checkpoint, compaction or checksum file that is wrong.
   *
   * @param paths its files, of which a checkpoint may have several
   * @param rebuildable whether the commits can be trusted to make it anew
   */
  public record BadFile(LogFile.Kind kind, long version, List<String> paths, boolean rebuildable) {}

  final Findings findings = new Findings();
  final VersionSet rebuildable = new VersionSet();

  /** Versions that a reader would take from a wrong checkpoint or compaction. */
  final VersionSet misread = new VersionSet();

  final Map<Long, Long> prints = new HashMap<>();
  final Set<String> tableIds = new HashSet<>();
  final Set<Long> damagedCommits = new TreeSet<>();
  final List<BadFile> badFiles = new ArrayList<>();

  /** Checkpoints that were believed over the commits before them. */
  final Set<String> believed = new HashSet<>();

  Optional<Metadata> metadata = Optional.empty();

  Survey() {}

  /** Walks a log once, and hands on each file that it needs. */
  public static Survey of(Ledger ledger, Consumer<Need> needs) {
    return new LogWalk(ledger, Set.of(), needs).run();
  }

  public List<Finding> findings() {
    return findings.toList();
  }

  /** Returns the versions that the log gives rightly, whatever became of their data files. */
  public VersionSet sound() {
    return rebuildable.without(misread);
  }

  /** Tells whether both logs rebuild a version, and to the same state. */
  public boolean agreesWith(Survey other, long version) {
    Long print = prints.get(version);
    return print != null && print.equals(other.prints.get(version));
  }

  /** Tells whether two logs show themselves to be of different tables. */
  public boolean isOtherTableThan(Survey other) {
    return !tableIds.isEmpty()
        && !other.tableIds.isEmpty()
        && Collections.disjoint(tableIds, other.tableIds);
  }

  /** Tells whether a commit is there and cannot be parsed. */
  public boolean isDamaged(long version) {
    return damagedCommits.contains(version);
  }

  public List<BadFile> badFiles() {
    return Collections.unmodifiableList(badFiles);
  }

  /** Returns the newest metadata in the log. */
  public Optional<Metadata> metadata() {
    return metadata;
  }
}
