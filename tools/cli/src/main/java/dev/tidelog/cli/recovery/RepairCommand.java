package dev.tidelog.cli.recovery;

import dev.tidelog.Recovery;
import dev.tidelog.cli.frame.DryRun;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import dev.tidelog.cli.text.Text;
import dev.tidelog.cli.text.Units;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.RepairReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "repair",
    description = "Rebuild what can be derived, and fetch the rest from a healthy copy.",
    footer = {
      "  tidelog repair sales --dry-run",
      "  tidelog repair sales --from s3a://backup/sales",
      "  tidelog repair sales --accept 41"
    })
final class RepairCommand extends TableCommand {
  @Option(
      names = "--from",
      paramLabel = "OTHER",
      description = "A healthy copy, for missing or damaged files and lost times.")
  private @Nullable String other;

  @Option(
      names = "--accept",
      paramLabel = "VERSION",
      description = "Record that this commit was changed on purpose.")
  private List<Long> accepted = new ArrayList<>();

  @Option(
      names = "--quick",
      description = "Go by the sizes of data files, instead of reading them.")
  private boolean quick;

  @Mixin private DryRun dryRun = new DryRun();

  @Override
  protected Exit run(Session session) {
    Recovery recovery = RecoveryCommands.toChange(session, location, dryRun);
    Depth depth = quick ? Depth.SIZE : Depth.CONTENT;
    List<RepairReport> steps = new ArrayList<>();
    accepted.forEach(version -> steps.add(recovery.accept(version)));
    if (other != null) {
      steps.add(recovery.repairFrom(other, depth));
    } else if (steps.isEmpty()) {
      steps.add(recovery.repair(depth));
    }
    List<RepairReport.Repair> repairs =
        steps.stream().flatMap(step -> step.repaired().stream()).toList();
    List<Finding> findings = steps.get(steps.size() - 1).findings();
    session.report(
        json -> {
          json.put("repaired", repairs.stream().map(RepairReport.Repair::path).distinct().toList())
              .objects(
                  "repairs",
                  repairs,
                  (repair, item) ->
                      item.put("path", repair.path())
                          .put("action", words(repair))
                          .put("keptAt", repair.keptAt()))
              .put("ok", findings.stream().noneMatch(Finding::isError));
          FindingsOutput.put(findings, json);
        },
        text -> print(repairs, findings, text));
    return Exit.DONE;
  }

  private void print(List<RepairReport.Repair> repairs, List<Finding> findings, Text text) {
    boolean preview = dryRun.isRequested();
    text.line(
        (preview ? "Would repair " : "Repaired ") + Units.count(repairs.size(), "file") + ".");
    repairs.forEach(
        repair ->
            text.line(
                "  "
                    + words(repair)
                    + "  "
                    + repair.path()
                    + repair.keptAt().map(place -> "  (the old one: " + place + ")").orElse("")));
    FindingsOutput.print(
        findings,
        text.line(
            (preview ? "As it is, the table is " : "The table is now ")
                + AuditOptions.verdict(findings)
                + "."));
  }

  private static String words(RepairReport.Repair repair) {
    return repair.kind().name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
