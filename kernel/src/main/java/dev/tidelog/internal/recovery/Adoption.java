package dev.tidelog.internal.recovery;

import static java.util.Objects.requireNonNull;

import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.TableFeature;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.commit.Committed;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.internal.time.SealedTimes;
import dev.tidelog.recovery.AdoptReport;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.SealFrom;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/**
 * The plan of one commit that seals the times of earlier versions, and may turn in-commit
 * timestamps on or drop them. Doing both at once leaves no moment at which a time is unprotected.
 *
 * @param change empty if the table needs nothing
 */
public record Adoption(Optional<Change> change, long sealedVersions, List<Finding> warnings) {
  /** What the commit does with the table feature {@code inCommitTimestamp}. */
  public enum Feature {
    ENABLE,
    LEAVE,
    DROP
  }

  /** Makes the commit. The plan is made again whenever another writer commits first. */
  public static AdoptReport run(TableContext table, Feature feature, SealFrom from) {
    AtomicReference<Adoption> last = new AtomicReference<>();
    Committed committed =
        table
            .committer()
            .commit(
                state -> {
                  Adoption plan = plan(table, state, feature, from);
                  last.set(plan);
                  return plan.change();
                });
    return requireNonNull(last.get()).report(committed.state().version());
  }

  public static AdoptReport preview(TableContext table, Feature feature, SealFrom from) {
    LogState state = table.log().latest();
    Adoption plan = plan(table, state, feature, from);
    if (plan.change().isEmpty()) {
      return plan.report(state.version());
    }
    table.committer().requireCommittable(state);
    return plan.report(state.version() + 1);
  }

  /** Returns the change that drops in-commit timestamps from a version that has the feature. */
  public static Change dropping(TableContext table, LogState state) {
    return plan(table, state, Feature.DROP, SealFrom.FILE_TIMES).change().orElseThrow();
  }

  /**
   * Seals the newer versions of a table that relies on a seal instead of in-commit timestamps. The
   * property that names the seal marks such a table, also after cleanup has removed that commit.
   */
  public static void keepSealCurrent(TableContext table) {
    LogState head = table.log().latest();
    if (!head.hasInCommitTimestamps()
        && head.metadata().configuration().containsKey(TableProperties.SEALING_VERSION)) {
      for (Finding warning : run(table, Feature.LEAVE, SealFrom.FILE_TIMES).warnings()) {
        Warnings.warn(table.root() + ": " + warning.message() + " " + warning.remedy());
      }
    }
  }

  private AdoptReport report(long version) {
    return new AdoptReport(version, change.isPresent(), sealedVersions, warnings);
  }

  private static Adoption plan(TableContext table, LogState state, Feature feature, SealFrom from) {
    SealPlan seal =
        feature == Feature.DROP
            ? SealPlan.ofAllVersions(table, state, from)
            : SealPlan.ofEarlyVersions(table, state, from);
    long newlySealed = seal.countNotIn(SealedTimes.of(state));
    boolean supported = state.protocol().supports(TableFeature.IN_COMMIT_TIMESTAMP);
    boolean enables = feature == Feature.ENABLE && !state.hasInCommitTimestamps();
    boolean drops = feature == Feature.DROP && supported;
    if (newlySealed == 0 && !enables && !drops) {
      return new Adoption(Optional.empty(), 0, List.of());
    }
    List<Finding> warnings = new ArrayList<>(seal.warnings());
    if (enables && !supported) {
      warnings.add(WriterLockOut.warning(state));
    }
    Change change = sealing(metadata(state, feature), seal.millisByVersion(), from);
    return new Adoption(
        Optional.of(drops ? change.dropping(TableFeature.IN_COMMIT_TIMESTAMP) : change),
        newlySealed,
        List.copyOf(warnings));
  }

  /** The commit path sets the two enablement properties, and removes them with the feature. */
  private static Metadata metadata(LogState state, Feature feature) {
    Metadata sealed =
        state
            .metadata()
            .withProperty(TableProperties.SEALING_VERSION, Long.toString(state.version() + 1));
    // Some writers store the property without the feature, and any change of metadata would add it.
    boolean on =
        feature == Feature.ENABLE || (feature == Feature.LEAVE && state.hasInCommitTimestamps());
    return on || sealed.isEnabled(TableProperties.IN_COMMIT_TIMESTAMPS)
        ? sealed.withProperty(TableProperties.IN_COMMIT_TIMESTAMPS, Boolean.toString(on))
        : sealed;
  }

  private static Change sealing(Metadata metadata, NavigableMap<Long, Long> times, SealFrom from) {
    boolean stamped = metadata.isEnabled(TableProperties.IN_COMMIT_TIMESTAMPS);
    return Change.of(stamped ? "ADOPT" : "SEAL TIMES", List.of(metadata))
        .withParameters(
            Map.of("sealedFrom", from == SealFrom.COMMIT_INFO ? "commitInfo" : "fileTimes"))
        .withMetrics(Map.of("numSealedVersions", Integer.toString(times.size())))
        .withExtension(SealedTimes.MEMBER, new SealedTimes(times).toJson())
        .after(times.isEmpty() ? Long.MIN_VALUE : times.lastEntry().getValue())
        .withoutCleanup();
  }
}
