package dev.tidelog.simulation;

import dev.tidelog.Attestation;
import dev.tidelog.Forks;
import dev.tidelog.Recovery;
import dev.tidelog.Table;
import dev.tidelog.recovery.CheckReport;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.FindingCode;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;

/** Attests a site and later holds a site against that, and reads what a resync set aside. */
final class Evidence {
  private final Deployment deployment;
  private final World world;
  private final Catalog catalog;
  private final CommandRunner runner;

  /** What the model knew when the last attestation was made. */
  private record Proof(
      Attestation attestation,
      Revision head,
      Map<String, Volume.Blob> commits,
      Map<String, Volume.Blob> files) {}

  private Optional<Proof> proof = Optional.empty();

  Evidence(Deployment deployment, CommandRunner runner) {
    this.deployment = deployment;
    this.world = deployment.world;
    this.catalog = deployment.catalog;
    this.runner = runner;
  }

  void attest(Location site) {
    CommandRunner.Result<Attestation> result =
        runner.run(
            "attest",
            site.name,
            CommandRunner.Effect.READS,
            () -> Attestation.of(site.uri(), deployment.machine.options()));
    result
        .value()
        .ifPresent(
            attestation -> {
              Map<String, Volume.Blob> commits = new TreeMap<>();
              site.commits.keySet().stream()
                  .map(LogName::commit)
                  .forEach(path -> commits.put(path, site.volume.file(path).orElseThrow()));
              Map<String, Volume.Blob> files = new TreeMap<>();
              deployment
                  .inspector
                  .files(site.volume, Inspector.LATEST)
                  .orElseThrow()
                  .forEach(path -> files.put(path, site.volume.file(path).orElseThrow()));
              proof = Optional.of(new Proof(attestation, site.head(), commits, files));
            });
  }

  /**
   * The verdict must be no if any attested byte differs, and may not blame a site that only went
   * on.
   */
  void checkAgainst(Location site) {
    if (proof.isEmpty()) {
      return;
    }
    Proof known = proof.get();
    CommandRunner.Result<CheckReport> result =
        runner.run(
            "check against",
            site.name,
            CommandRunner.Effect.READS,
            () -> known.attestation().check(site.uri(), deployment.machine.options(), Depth.SIZE));
    if (result.value().isEmpty()) {
      runner.requireDone(result);
      return;
    }
    CheckReport report = result.value().get();
    world.count("verdict: against " + (report.isOk() ? "ok" : "not ok"));
    boolean commitDiffers = differ(known.commits(), site);
    boolean fileDiffers = differ(known.files(), site);
    boolean isCut = site.newestNumber() < known.head().number();
    List<Finding> errors = report.findings().stream().filter(Finding::isError).toList();
    if (commitDiffers || fileDiffers || isCut) {
      require(
          !report.isOk(),
          () -> "passed " + site + ", which differs from the attested " + known.head());
    } else if (catalog.damages == 0
        && site.head().includes(known.head())
        && site.head().at(0).version.isStamped()
        && !site.hasUnfinishedCopy()) {
      List<Finding> own =
          runner
              .run(
                  "check SIZE",
                  site.name,
                  CommandRunner.Effect.READS,
                  () -> Recovery.at(site.uri(), deployment.machine.options()).check(Depth.SIZE))
              .value()
              .map(CheckReport::findings)
              .orElse(errors);
      require(
          own.stream().anyMatch(Finding::isError)
              || errors.stream().allMatch(error -> error.code() == FindingCode.NOT_PROVABLE),
          () -> "blamed " + site + ", which only went on from " + known.head() + ": " + errors);
    }
  }

  /**
   * Every row that a resync took out of a site's history must be among the changes of a fork there.
   */
  void requireRowsInForks(Location site, Revision given, Revision kept) {
    if (catalog.damages > 0 || !catalog.knowsRows()) {
      return;
    }
    Set<Long> unsent = new TreeSet<>(given.rows());
    for (long number = 0; number <= kept.number(); number++) {
      kept.at(number).rows().forEach(unsent::remove);
    }
    CommandRunner.Result<Set<Long>> result =
        runner.run("forks", site.name, CommandRunner.Effect.READS, () -> insertedByForks(site));
    runner.requireDone(result);
    result
        .value()
        .ifPresent(
            shown ->
                require(
                    shown.containsAll(unsent),
                    () -> "showed the rows " + shown + ", and " + unsent + " were set aside"));
  }

  private static boolean differ(Map<String, Volume.Blob> attested, Location site) {
    return attested.entrySet().stream()
        .anyMatch(
            then ->
                site.volume
                    .file(then.getKey())
                    .filter(now -> !Arrays.equals(now.bytes, then.getValue().bytes))
                    .isPresent());
  }

  private Set<Long> insertedByForks(Location site) {
    Set<Long> ids = new TreeSet<>();
    try (Table table = Table.open(site.uri(), deployment.machine.options())) {
      for (Forks.Tail fork : Forks.of(table).list()) {
        fork.changes().toList().stream()
            .filter(row -> "insert".equals(row.get("_change_type")))
            .forEach(row -> ids.add((Long) row.get("id")));
      }
    }
    return ids;
  }

  private void require(boolean holds, Supplier<String> detail) {
    world.require(
        holds,
        Invariant.VERDICTS_ARE_TRUE,
        () -> deployment.machine.operation() + " " + detail.get());
  }
}
