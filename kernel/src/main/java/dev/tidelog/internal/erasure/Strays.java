package dev.tidelog.internal.erasure;

import static java.util.Objects.requireNonNull;

import dev.tidelog.internal.erasure.RowProbe.Verdict;
import dev.tidelog.internal.io.Deleter;
import dev.tidelog.internal.io.SetAsideFolder;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogFile;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.reachability.Garbage;
import dev.tidelog.internal.reachability.NeededFile;
import dev.tidelog.internal.reachability.Reachability;
import dev.tidelog.storage.Entry;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The files in a table's folder that its log does not name: what failed writes left, and what
 * repairs and fail-backs set aside.
 *
 * @param orphans data files that hold matching rows, or that a writer made and that cannot be read
 * @param setAside files under {@code _tidelog} that may hold them, log files first
 * @param foreign files that may hold them and that no writer of this table made, which stay
 */
record Strays(Set<String> orphans, List<Garbage> setAside, List<String> foreign) {

  static Strays find(LogState head, RowProbe probe, Traces traces) {
    TableRoot root = head.root();
    Reachability named =
        Reachability.of(root, paths -> Reachability.visitLog(root, 0, Long.MAX_VALUE, paths));
    Set<String> orphans = new HashSet<>();
    List<String> foreign = new ArrayList<>();
    for (Garbage file : named.garbage(head, none -> {}, any -> true)) {
      Verdict verdict = isVector(file.path()) ? Verdict.CLEAN : probe.examine(file.path());
      if (verdict == Verdict.CLEAN) {
        continue;
      }
      if (NeededFile.isNamedLikeAWriters(file.path())
          || (verdict == Verdict.HOLDS && cameAfter(head, file))) {
        orphans.add(file.path());
      } else {
        foreign.add(file.path());
      }
    }
    List<Garbage> setAside = new ArrayList<>();
    for (SetAsideFolder folder : SetAsideFolder.allIn(root)) {
      setAside.addAll(inFolder(head.log(), folder, probe, traces));
    }
    return new Strays(orphans, setAside, foreign);
  }

  /** A file that was there before the table is somebody else's. */
  private static boolean cameAfter(LogState table, Garbage file) {
    Long created = table.metadata().createdTime();
    return created != null
        && table
            .root()
            .stat(file.path())
            .filter(entry -> entry.modified().toEpochMilli() >= created)
            .isPresent();
  }

  /**
   * A fork's other files stay, since they can be the only copy of other rows. Its checkpoints can
   * be made again.
   */
  private static List<Garbage> inFolder(
      CommitLog log, SetAsideFolder folder, RowProbe probe, Traces traces) {
    TableRoot root = log.root();
    String prefix = folder.placeOf("");
    List<Entry> files = new ArrayList<>();
    collect(root, folder.path(), files);
    Map<Boolean, List<Entry>> isLog =
        files.stream()
            .collect(
                Collectors.partitioningBy(
                    file -> file.path().startsWith(prefix + TableRoot.LOG + "/")));
    List<Entry> data =
        requireNonNull(isLog.get(false)).stream()
            .filter(
                file ->
                    !isVector(file.path())
                        && !file.path().startsWith(prefix + TableRoot.RECORDS + "/")
                        && probe.examine(file.path()) != Verdict.CLEAN)
            .toList();
    Predicate<Entry> isCleanCommit =
        file ->
            log.identify(file)
                .filter(
                    known ->
                        known.kind() == LogFile.Kind.COMMIT
                            && !traces.inCommit(() -> log.actions(known), prefix))
                .isPresent();
    return Stream.concat(
            requireNonNull(isLog.get(true)).stream().filter(isCleanCommit.negate()), data.stream())
        .map(file -> Garbage.of(file, Deleter.Reason.ERASED))
        .toList();
  }

  private static void collect(TableRoot root, String folder, List<Entry> files) {
    for (Entry entry : root.list(folder)) {
      if (entry.kind() == Entry.Kind.FOLDER) {
        collect(root, entry.path(), files);
      } else if (entry.kind() == Entry.Kind.FILE) {
        files.add(entry);
      }
    }
  }

  /** A deletion vector holds row numbers alone. */
  private static boolean isVector(String path) {
    return path.matches("(.*/)?deletion_vector_[^/]*\\.bin");
  }
}
