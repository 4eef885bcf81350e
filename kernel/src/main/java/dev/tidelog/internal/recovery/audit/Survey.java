package dev.tidelog.internal.recovery.audit;

import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.Checkpoint;
import dev.tidelog.internal.log.LogFile;
import dev.tidelog.internal.recovery.CommitFacts;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.FindingCode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * What one walk of a log found, from that table alone: what is damaged, and which versions it
 * rebuilds. The files that those versions need are handed on as they pass.
 */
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

  final Set<Long> damagedCommits = new TreeSet<>();
  final List<BadFile> badFiles = new ArrayList<>();

  /** Checkpoints that were believed over the commits before them. */
  final Set<String> believed = new HashSet<>();

  Optional<Metadata> metadata = Optional.empty();

  private final LogInventory log;

  Survey(LogInventory log) {
    this.log = log;
  }

  /** Walks a log once, and looks at no data file. */
  public static Survey of(LogInventory log) {
    return of(log, need -> {});
  }

  /** Walks a log once, and hands on each file that it needs. */
  public static Survey of(LogInventory log, Consumer<FileNeed> needs) {
    return new LogWalk(log, Set.of(), needs).run();
  }

  public LogInventory log() {
    return log;
  }

  public TableRoot root() {
    return log.root();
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

  /** Returns a commit that is there and parses. */
  public Optional<CommitFacts> whole(long version) {
    return log.commit(version).filter(commit -> !isDamaged(version));
  }

  /** Returns the versions of the errors of some kinds. */
  public NavigableSet<Long> errorsOf(Set<FindingCode> codes) {
    NavigableSet<Long> versions = new TreeSet<>();
    findings().stream()
        .filter(finding -> finding.isError() && codes.contains(finding.code()))
        .forEach(finding -> finding.version().ifPresent(versions::add));
    return versions;
  }

  /** Returns the checkpoints in which the walk found no fault, oldest first. */
  public List<Checkpoint> soundCheckpoints() {
    Set<String> bad = badPaths();
    return log.listing().checkpoints().stream()
        .filter(checkpoint -> !bad.contains(checkpoint.path()))
        .toList();
  }

  public Set<String> badPaths() {
    return badFiles.stream().flatMap(file -> file.paths().stream()).collect(Collectors.toSet());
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
