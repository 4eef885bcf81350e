package dev.tidelog.cli.recovery;

import dev.tidelog.Attestation;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Recursive;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.Subcommand;
import dev.tidelog.cli.frame.TableReport;
import dev.tidelog.cli.frame.UsageException;
import dev.tidelog.cli.output.RowOutput;
import dev.tidelog.cli.text.CommandErrors;
import dev.tidelog.cli.text.Units;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.recovery.TableResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "attest",
    description = "Sign the digests of a table's commits and files, for a later check --against.",
    footer = {
      "  openssl genpkey -algorithm ed25519 -out key.pem",
      "  tidelog attest sales --key key.pem --output proof.json"
    })
final class AttestCommand extends Subcommand {
  @Parameters(
      index = "0",
      paramLabel = "TABLE|WAREHOUSE",
      description = "A table, or a folder with tables at any depth.")
  private String location = "";

  @Option(
      names = "--key",
      required = true,
      paramLabel = "PEM",
      description = "The file of an Ed25519 private key.")
  private Path key = Path.of("");

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "FILE",
      description = "The local file to write. Keep it out of the writers' reach.")
  private Path output = Path.of("");

  @Mixin private Recursive recursive = new Recursive();

  @Override
  protected Exit run(Session session) {
    session.requirePlausibleNow();
    PrivateKey signer = KeyFile.read(key, Attestation::privateKey);
    requireUsableOutput();
    Optional<Attestation> alone = recursive.isRequested() ? Optional.empty() : ofTable(session);
    Attestation attestation =
        alone.orElseGet(
            () -> Attestation.of(recursive.warehouse(location, session.tableOptions())));
    // An attestation of nothing must not take the place of an earlier one.
    if (attestation.tables().stream().anyMatch(table -> table.value().isPresent())) {
      try {
        RowOutput.replace(output, out -> attestation.sign(signer, out));
      } catch (IOException e) {
        throw CommandErrors.unwritable(output, e);
      }
    }
    List<TableResult<TableReport>> reports =
        attestation.tables().stream().map(table -> table.map(AttestCommand::report)).toList();
    return alone.isPresent()
        ? reports.get(0).value().orElseThrow().print(session)
        : Recursive.print(session, reports, json -> json.put("digest", attestation.digest()));
  }

  private Optional<Attestation> ofTable(Session session) {
    try {
      return Optional.of(Attestation.of(location, session.tableOptions()));
    } catch (TidelogException e) {
      if (e.code() != ErrorCode.NOT_A_TABLE) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** Asked first, since reading the tables may take hours. */
  private void requireUsableOutput() {
    try {
      if (Files.exists(output) && Files.isSameFile(output, key)) {
        throw new UsageException("--output names the key's own file. Name another.");
      }
      Path folder = output.toAbsolutePath().getParent();
      if (folder == null || !Files.isDirectory(folder) || Files.isDirectory(output)) {
        throw CommandErrors.invalid(
            "Cannot write " + output + ". Name a file in a local folder that exists.");
      }
    } catch (IOException e) {
      throw CommandErrors.unwritable(output, e);
    }
  }

  private static TableReport report(Attestation.Attested table) {
    return TableReport.done(
        "Attested version %d, with %s and %s."
            .formatted(
                table.version(),
                Units.count(table.commits(), "commit"),
                Units.count(table.files(), "file")),
        json ->
            json.put("version", table.version())
                .put("digest", table.digest())
                .put("commits", table.commits())
                .put("files", table.files()),
        List.of());
  }
}
