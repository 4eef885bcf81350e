package dev.tidelog.cli.recovery;

import dev.tidelog.Attestation;
import dev.tidelog.Recovery;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Recursive;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import dev.tidelog.cli.frame.TableReport;
import dev.tidelog.cli.frame.UsageException;
import dev.tidelog.cli.text.CommandErrors;
import dev.tidelog.cli.text.CommandWords;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.recovery.CheckReport;
import dev.tidelog.recovery.Depth;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PublicKey;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "check",
    description = "Find all damage in one table, and the versions that still read.",
    footer = {
      "  tidelog check sales",
      "  tidelog check sales --deep --html report.html",
      "  tidelog check sales --against proof.json --public-key key.pub"
    })
final class CheckCommand extends TableCommand {
  @Mixin private AuditOptions options = new AuditOptions();

  @Mixin private Recursive recursive = new Recursive();

  @Option(names = "--log-only", description = "Look at no data file.")
  private boolean logOnly;

  @Option(
      names = "--against",
      paramLabel = "FILE",
      description =
          "Also hold the table against an attestation. This reads the attested files in full.")
  private @Nullable Path against;

  @Option(
      names = "--public-key",
      paramLabel = "PEM",
      description = "The key that must have signed the attestation.")
  private @Nullable Path publicKey;

  @Override
  protected Exit run(Session session) {
    options.page.requireNoneFor(recursive);
    if (logOnly && options.depth() == Depth.CONTENT) {
      throw new UsageException("Pass either --deep or --log-only, not both.");
    }
    Depth depth = logOnly ? Depth.LOG : options.depth();
    if (against == null && publicKey == null) {
      return recursive.run(
          session, location, (table, shared) -> report(Recovery.at(table, shared).check(depth)));
    }
    Attestation attestation = attestation();
    if (!recursive.isRequested()) {
      try {
        return report(attestation.check(location, session.tableOptions(), depth)).print(session);
      } catch (TidelogException e) {
        // Only a warehouse's attestation gets here, and like attest it needs no --recursive.
        if (e.code() != ErrorCode.NOT_A_TABLE || options.page.isWanted()) {
          throw e;
        }
      }
    }
    return Recursive.print(
        session,
        attestation.check(recursive.warehouse(location, session.tableOptions()), depth).stream()
            .map(result -> result.map(this::report))
            .toList());
  }

  private Attestation attestation() {
    if (against == null || publicKey == null) {
      throw new UsageException("--against and --public-key go together. Give both.");
    }
    PublicKey key = KeyFile.read(publicKey, Attestation::publicKey);
    try (InputStream in = Files.newInputStream(against)) {
      return Attestation.read(in, key);
    } catch (IOException e) {
      throw CommandErrors.invalid(
          "Cannot read the attestation " + against + ": " + CommandErrors.reason(e) + ".", e);
    } catch (TidelogException e) {
      throw CommandErrors.invalid(against + ": " + e.getMessage(), e);
    }
  }

  private TableReport report(CheckReport report) {
    options.page.write(
        () ->
            new CheckReport(
                    report.table(),
                    report.checkedAt(),
                    report.depth(),
                    report.readableVersions(),
                    CommandWords.of(report.findings()))
                .toHtml());
    return new TableReport(
        report.isOk() ? Exit.DONE : Exit.NO,
        AuditOptions.verdict(report.findings()) + ", version " + report.table().latestVersion(),
        json -> {
          json.put("ok", report.isOk())
              .put("version", report.table().latestVersion())
              .put("readableVersions", AuditOptions.pairs(report.readableVersions()));
          FindingsOutput.put(report.findings(), json);
        },
        text -> {
          Map<String, String> pairs = new LinkedHashMap<>();
          pairs.put("Verdict", AuditOptions.verdict(report.findings()));
          pairs.put("Latest version", Long.toString(report.table().latestVersion()));
          pairs.put("Readable versions", AuditOptions.words(report.readableVersions()));
          FindingsOutput.print(report.findings(), text.pairs(pairs));
        },
        List.of());
  }
}
