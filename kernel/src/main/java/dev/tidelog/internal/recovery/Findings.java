package dev.tidelog.internal.recovery;

import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.FindingCode;
import dev.tidelog.recovery.Severity;
import dev.tidelog.storage.Stores;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects findings. Past a limit for each kind they are counted instead of kept. */
public final class Findings {
  private static final int MAX_OF_A_KIND = 1000;

  private record Kind(FindingCode code, Severity severity) {}

  private final List<Finding> kept = new ArrayList<>();
  private final Map<Kind, Long> counts = new LinkedHashMap<>();

  /** Returns an error; a negative version stands for none. */
  public static Finding error(
      FindingCode code, @Nullable String path, long version, String message, String remedy) {
    return new Finding(
        code,
        Severity.ERROR,
        Optional.ofNullable(path)
            .map(named -> LogPaths.isOutside(named) ? Stores.redact(named) : named),
        version < 0 ? OptionalLong.empty() : OptionalLong.of(version),
        Stores.redact(message),
        Stores.redact(remedy));
  }

  public static Finding warning(
      FindingCode code, @Nullable String path, long version, String message, String remedy) {
    return softened(error(code, path, version, message, remedy), "");
  }

  /** Returns a finding as a warning, with a note on why it is no error. */
  public static Finding softened(Finding finding, String note) {
    return new Finding(
        finding.code(),
        Severity.WARNING,
        finding.path(),
        finding.version(),
        (finding.message() + " " + note).strip(),
        finding.remedy());
  }

  /** Does {@code work}, and returns the damage that stopped it. Any other failure is thrown. */
  public static Optional<TidelogException> damageIn(Runnable work) {
    try {
      work.run();
      return Optional.empty();
    } catch (TidelogException e) {
      if (!LogErrors.isDamage(e)) {
        throw e;
      }
      return Optional.of(e);
    }
  }

  public void add(Finding finding) {
    if (counts.merge(new Kind(finding.code(), finding.severity()), 1L, Long::sum)
        <= MAX_OF_A_KIND) {
      kept.add(finding);
    }
  }

  /** Counts one more of a kind, and builds it only if it will be kept. */
  public void add(FindingCode code, Severity severity, Supplier<Finding> finding) {
    if (counts.merge(new Kind(code, severity), 1L, Long::sum) <= MAX_OF_A_KIND) {
      kept.add(finding.get());
    }
  }

  /** Returns the findings, errors first and then by version. */
  public List<Finding> toList() {
    return with(List.of());
  }

  /** Does the same, together with findings that were collected elsewhere. */
  public List<Finding> with(List<Finding> others) {
    List<Finding> all = new ArrayList<>(kept);
    all.addAll(others);
    counts.forEach(
        (kind, count) -> {
          if (count > MAX_OF_A_KIND) {
            all.add(
                new Finding(
                    kind.code(),
                    kind.severity(),
                    Optional.empty(),
                    OptionalLong.empty(),
                    (count - MAX_OF_A_KIND) + " more findings of this kind are not listed.",
                    "The remedy of those that are listed covers them all."));
          }
        });
    all.sort(
        Comparator.comparing(Finding::severity)
            .thenComparingLong(finding -> finding.version().orElse(Long.MAX_VALUE))
            .thenComparing(finding -> finding.path().orElse("")));
    return List.copyOf(all);
  }
}
