package dev.tidelog.simulation;

import dev.tidelog.Recovery;
import dev.tidelog.Replication;
import dev.tidelog.history.VersionRange;
import dev.tidelog.recovery.CheckReport;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.VerifyReport;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** Runs check and verify, and holds what they report against really reading each version. */
final class Verdicts {
  private final Deployment deployment;
  private final World world;
  private final Catalog catalog;
  private final Inspector inspector;
  private final CommandRunner runner;

  Verdicts(Deployment deployment, CommandRunner runner) {
    this.deployment = deployment;
    this.world = deployment.world;
    this.catalog = deployment.catalog;
    this.inspector = deployment.inspector;
    this.runner = runner;
  }

  void check(Location site, Depth depth) {
    Recovery recovery = Recovery.at(site.uri(), deployment.machine.options());
    CommandRunner.Result<CheckReport> result =
        runner.run(
            "check " + depth, site.name, CommandRunner.Effect.READS, () -> recovery.check(depth));
    if (result.value().isPresent()) {
      CheckReport report = result.value().get();
      world.count("verdict: check " + (report.isOk() ? "ok" : "not ok"));
      requireExact(site, depth, report.readableVersions(), report.findings());
      if (report.isOk()) {
        requireLatestReads(site, depth);
      } else {
        require(
            !isHealthy(site),
            () -> "found errors in a healthy table: " + errors(report.findings()));
      }
    }
  }

  void verify(Location source, Location replica, Depth depth) {
    Replication replication =
        Replication.between(source.uri(), replica.uri(), deployment.machine.options());
    CommandRunner.Result<VerifyReport> result =
        runner.run(
            "verify " + depth,
            source + " " + replica,
            CommandRunner.Effect.READS,
            () -> replication.verify(depth));
    if (result.value().isEmpty()) {
      return;
    }
    VerifyReport report = result.value().get();
    world.count("verdict: verify " + (report.isOk() ? "ok" : "not ok"));
    requireExact(replica, depth, report.readableVersions(), report.findings());
    if (report.isOk()) {
      requireLatestReads(replica, depth);
      require(
          source.has(replica.head()) || catalog.gapWasFilled,
          () -> "passed " + replica.head() + ", which is not in the history of " + source.head());
    } else {
      require(
          !isHealthy(source)
              || !isHealthy(replica)
              || replica.head() != source.head()
              || !replica.isReplica()
              || lacksAFileOf(source, replica)
              || replica.hasUnfinishedCopy()
              || !source.head().at(0).version.isStamped(),
          () -> "found errors in a healthy replica: " + errors(report.findings()));
    }
    if (depth == Depth.CONTENT && !catalog.gapWasFilled) {
      requireSafeVersion(source, replica, report.safeVersion());
    }
  }

  /** Requires that every version which reads gives the rows that were written to it. */
  void requireTrueRows(Location site, long version) {
    Optional<List<Long>> rows = inspector.rows(site, version);
    Revision revision = version == Inspector.LATEST ? site.head() : site.head().at(version);
    world.require(
        rows.isEmpty() || !catalog.knowsRows() || rows.get().equals(revision.rows()),
        Invariant.READS_ARE_TRUE,
        () -> site + " reads " + rows + " for " + revision);
  }

  private void requireExact(
      Location site, Depth depth, List<VersionRange> claims, List<Finding> findings) {
    for (long number = 0; number <= site.newestNumber() + 1; number++) {
      long version = number;
      boolean claimed = claims.stream().anyMatch(range -> range.contains(version));
      boolean reads = inspector.rows(site, version).isPresent();
      requireTrueRows(site, version);
      require(
          claimed == reads
              || (claimed ? hidesDamage(site, version, depth) : followsEdit(site, version)),
          () ->
              "gave the readable versions %s, but version %d of %s %s; it found %s"
                  .formatted(
                      claims, version, site, reads ? "reads" : "does not read", errors(findings)));
    }
  }

  private void requireLatestReads(Location site, Depth depth) {
    require(
        !site.hasTable()
            || inspector.rows(site, Inspector.LATEST).isPresent()
            || hidesDamage(site, Inspector.LATEST, depth),
        () -> "said ok, but the latest version of " + site + " does not read");
  }

  private void requireSafeVersion(Location source, Location replica, OptionalLong safe) {
    if (safe.isPresent()) {
      long version = safe.getAsLong();
      require(
          inspector.rows(replica, version).isPresent() && source.has(replica.head().at(version)),
          () -> "called version " + version + " safe, which does not read or is not the source's");
    }
    for (long version : replica.commits.tailMap(safe.orElse(-1), false).keySet()) {
      Revision revision = replica.head().at(version);
      require(
          followsEdit(replica, version)
              || followsEdit(source, version)
              || !source.hasGoodCommitOf(revision)
              || !replica.hasGoodCommitOf(revision)
              || inspector.rows(replica, version).isEmpty(),
          () ->
              "gave the safe version " + safe + ", but " + revision + " reads and is the source's");
    }
  }

  /** Tells whether all that is wrong with a version is beyond what a depth looks at. */
  private boolean hidesDamage(Location site, long version, Depth depth) {
    Optional<List<String>> files = inspector.files(site.volume, version);
    if (depth == Depth.CONTENT || files.isEmpty()) {
      return false;
    }
    return depth != Depth.SIZE || files.get().stream().allMatch(path -> hasItsSize(site, path));
  }

  private static boolean hasItsSize(Location site, String path) {
    Optional<Volume.Blob> file = site.volume.file(path);
    return file.isPresent()
        && site.head()
            .everNamed(path)
            .map(known -> known.bytes.length == file.get().bytes.length)
            .orElse(true);
  }

  /** A version that an edited commit may have changed is not called readable, though it decodes. */
  private boolean followsEdit(Location site, long version) {
    // A checkpoint that was made from an edited commit carries the edit to the other site.
    boolean isCarriedOver =
        !catalog.editedAway.isEmpty() && deployment.otherThan(site).oldestEdit <= version;
    return site.oldestEdit <= version || isCarriedOver || catalog.gapWasFilled;
  }

  /** A replica's own vacuum may take an old file before the source's does. */
  private static boolean lacksAFileOf(Location source, Location replica) {
    return source.volume.under("day=").keySet().stream()
        .anyMatch(path -> source.head().everNamed(path).isPresent() && !replica.volume.has(path));
  }

  /**
   * Nothing was damaged, and neither another engine nor a copy that died has left the table short.
   */
  private boolean isHealthy(Location site) {
    return catalog.damages == 0
        && site.commits.containsKey(site.head().number())
        // A copy that died between a checkpoint and its commit leaves the one without the other.
        && site.checkpoints.keySet().stream()
            .noneMatch(
                version ->
                    !site.commits.containsKey(version) && site.commits.containsKey(version + 1))
        && site.head().at(0).version.isStamped()
        && inspector.rows(site, Inspector.LATEST).isPresent()
        && site.head().pinnedVersions().stream()
            .allMatch(version -> inspector.rows(site, version).isPresent());
  }

  private static List<String> errors(List<Finding> findings) {
    return findings.stream()
        .filter(Finding::isError)
        .map(finding -> finding.code() + " " + finding.message())
        .toList();
  }

  private void require(boolean holds, Supplier<String> detail) {
    world.require(
        holds,
        Invariant.VERDICTS_ARE_TRUE,
        () -> deployment.machine.operation() + " " + detail.get());
  }
}
