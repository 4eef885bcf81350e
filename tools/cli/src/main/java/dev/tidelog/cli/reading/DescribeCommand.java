package dev.tidelog.cli.reading;

import dev.tidelog.Retention;
import dev.tidelog.Snapshot;
import dev.tidelog.Table;
import dev.tidelog.TableFollower;
import dev.tidelog.cli.frame.AsOf;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import dev.tidelog.cli.text.CommandWords;
import dev.tidelog.cli.text.JsonMembers;
import dev.tidelog.cli.text.Printable;
import dev.tidelog.cli.text.Text;
import dev.tidelog.cli.text.Units;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.CommitTime;
import dev.tidelog.housekeeping.Hold;
import dev.tidelog.retention.RetentionPolicy;
import dev.tidelog.storage.Stores;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "describe",
    description = "Show a table's version, size, columns and properties.",
    footer = {"  tidelog describe sales", "  tidelog describe sales --at 2025-06-01 --json"})
final class DescribeCommand extends TableCommand {
  @Mixin private final AsOf asOf = new AsOf();

  private record Description(
      String location,
      Snapshot snapshot,
      CommitTime time,
      Snapshot.Size size,
      long earliestVersion,
      Optional<String> replicaOf,
      List<Hold> holds,
      Instant now) {}

  @Override
  protected Exit run(Session session) {
    try (Table table = session.open(location)) {
      Snapshot snapshot = asOf.snapshot(table, session);
      Description description =
          new Description(
              Stores.redact(location),
              snapshot,
              snapshot.time(),
              snapshot.size(),
              table.earliestVersion(),
              table.replicaOf(),
              holds(table, session),
              session.clock().instant());
      session.report(json -> put(description, json), text -> print(description, text));
    }
    return Exit.DONE;
  }

  private static void put(Description description, JsonMembers json) {
    Snapshot snapshot = description.snapshot();
    TimeJson.put(description.time(), json)
        .put("id", snapshot.tableId())
        .put("numFiles", description.size().numFiles())
        .put("sizeBytes", description.size().sizeBytes())
        .put("earliestVersion", description.earliestVersion())
        .put("replicaOf", description.replicaOf())
        .put("properties", snapshot.properties())
        .put("partitionColumns", snapshot.partitionColumns())
        .put("features", snapshot.features())
        .put("retentionPolicy", retentionPolicy(snapshot))
        .objects(
            "holds",
            description.holds(),
            (hold, item) ->
                item.put("name", hold.name())
                    .put("version", hold.version())
                    .put("expiresMillis", hold.expires().toEpochMilli())
                    .put("expired", !hold.expires().isAfter(description.now())))
        .member("schema", out -> out.writeRawValue(Printable.line(snapshot.schema().toJson())));
  }

  private static void print(Description description, Text text) {
    Snapshot snapshot = description.snapshot();
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("Table", description.location());
    description.replicaOf().ifPresent(source -> facts.put("Replica of", source));
    facts.put("Id", snapshot.tableId());
    facts.put("Version", Long.toString(snapshot.version()));
    facts.put(
        "Committed",
        text.time(description.time().timestamp())
            + " ("
            + description.time().timestampSource()
            + ")");
    facts.put("Earliest version", Long.toString(description.earliestVersion()));
    facts.put(
        "Data",
        Units.count(description.size().numFiles(), "file")
            + ", "
            + Units.bytes(description.size().sizeBytes()));
    facts.put("Partitioned by", listed(snapshot.partitionColumns()));
    facts.put("Features", listed(snapshot.features()));
    facts.put("Retention policy", retentionPolicy(snapshot).orElse("none"));
    text.pairs(facts)
        .blankLine()
        .table(
            List.of("column", "type"),
            snapshot.schema().fields(),
            field -> List.of(field.name(), field.type() + (field.nullable() ? "" : " not null")));
    if (!description.holds().isEmpty()) {
      text.blankLine()
          .table(
              List.of("hold", "from version", "until"),
              description.holds(),
              hold ->
                  List.of(
                      hold.name(),
                      Long.toString(hold.version()),
                      text.time(hold.expires())
                          + (hold.expires().isAfter(description.now()) ? "" : " (expired)")));
    }
    if (!snapshot.properties().isEmpty()) {
      text.blankLine()
          .table(
              List.of("property", "value"),
              new TreeMap<>(snapshot.properties()).entrySet(),
              property -> List.of(property.getKey(), String.valueOf(property.getValue())));
    }
  }

  /** A bad policy is described rather than thrown: this is the command that shows what to fix. */
  private static Optional<String> retentionPolicy(Snapshot snapshot) {
    try {
      return Retention.policyIn(snapshot.properties()).map(RetentionPolicy::toString);
    } catch (TidelogException e) {
      return Optional.of("invalid: " + CommandWords.of(e.getMessage()));
    }
  }

  /** A hold that cannot be read is a warning here, since it stops only what deletes. */
  private static List<Hold> holds(Table table, Session session) {
    try {
      return TableFollower.holdsOn(table);
    } catch (TidelogException e) {
      if (e.code() != ErrorCode.UNSAFE_OPERATION) {
        throw e;
      }
      session.warn(CommandWords.of(e.getMessage()));
      return List.of();
    }
  }

  private static String listed(List<String> names) {
    return names.isEmpty() ? "none" : String.join(", ", names);
  }
}
