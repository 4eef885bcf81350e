package dev.tidelog.internal.recovery.copy;

import dev.tidelog.internal.io.SetAsideFolder;
import dev.tidelog.internal.recovery.FileCopy;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.recovery.CopyProgress;
import dev.tidelog.recovery.CopyReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a copy has done so far. */
final class CopyTally {
  final Findings warnings = new Findings();
  final List<String> pruned = new ArrayList<>();
  final List<String> setAside = new ArrayList<>();

  /** Where the copy keeps the files that it replaces, or null in a preview. */
  final @Nullable SetAsideFolder replaced;

  private final Consumer<CopyProgress> progress;
  private long version = -1;
  private long target = -1;
  private long files;
  private long bytes;

  CopyTally(Consumer<CopyProgress> progress, @Nullable SetAsideFolder replaced) {
    this.replaced = replaced;
    this.progress = progress;
  }

  void aimAt(long targetVersion) {
    target = targetVersion;
  }

  void reached(long newVersion) {
    version = Math.max(version, newVersion);
    tell();
  }

  void copied(long size) {
    files++;
    bytes += size;
  }

  void count(FileCopy.Result result) {
    if (result.outcome() == FileCopy.Outcome.COPIED) {
      copied(result.bytes());
    }
    Optional.ofNullable(result.keptAt()).ifPresent(setAside::add);
  }

  void tell() {
    progress.accept(new CopyProgress(version, target, files, bytes));
  }

  CopyReport report() {
    return new CopyReport(
        version, files, bytes, List.copyOf(pruned), List.copyOf(setAside), warnings.toList());
  }
}
