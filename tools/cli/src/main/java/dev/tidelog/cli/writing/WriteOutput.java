package dev.tidelog.cli.writing;

import dev.tidelog.ChangeResult;
import dev.tidelog.Table;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.text.JsonMembers;
import dev.tidelog.cli.text.Text;
import dev.tidelog.cli.text.Units;
import dev.tidelog.history.Commit;
import dev.tidelog.history.WriteResult;
import java.time.Instant;
import java.util.Locale;
import java.util.StringJoiner;

/** Reports what a write did, under the same keys for every command. */
final class WriteOutput {
  private final Session session;
  private final WriteResult result;
  private final Instant time;

  /** For a write that may have made no commit, in which case the table gives the version's time. */
  WriteOutput(Session session, Table table, WriteResult result) {
    this(
        session,
        result,
        result
            .commit()
            .map(Commit::timestamp)
            .orElseGet(() -> table.timeOf(result.version()).timestamp()));
  }

  WriteOutput(Session session, WriteResult result, Instant time) {
    this.session = session;
    this.result = result;
    this.time = time;
  }

  /** Reports a change to data. {@code rows} is the count that the command is about. */
  Exit ofData(long rows) {
    session.report(
        json ->
            common(json)
                .put("rows", rows)
                .put("rowsAdded", result.rowsAdded())
                .put("rowsRemoved", result.rowsRemoved())
                .put("filesAdded", result.filesAdded())
                .put("filesRemoved", result.removedFiles().size())
                .put("removed", result.removedFiles()),
        text -> print(changes(), text));
    return Exit.DONE;
  }

  /** Reports a statement or an upsert. */
  Exit ofChange(ChangeResult change) {
    StringJoiner changes = new StringJoiner(", ").setEmptyValue("no row changed");
    add(changes, change.rowsInserted(), "row", " inserted");
    add(changes, change.rowsUpdated(), "row", " updated");
    add(changes, change.rowsDeleted(), "row", " deleted");
    session.report(
        json ->
            common(json)
                .put("rowsInserted", change.rowsInserted())
                .put("rowsUpdated", change.rowsUpdated())
                .put("rowsDeleted", change.rowsDeleted())
                .put("filesAdded", result.filesAdded())
                .put("filesRemoved", result.removedFiles().size())
                .put("removed", result.removedFiles()),
        text -> print(changes.toString(), text));
    return Exit.DONE;
  }

  /** Reports a change to the table's definition, such as "2 properties set". */
  Exit ofDefinition(String change) {
    session.report(this::common, text -> print(change, text));
    return Exit.DONE;
  }

  private JsonMembers common(JsonMembers json) {
    return json.put("version", result.version())
        .put("timestampMillis", time.toEpochMilli())
        .put("committed", result.outcome() == WriteResult.Outcome.COMMITTED)
        .put("outcome", result.outcome().name().toLowerCase(Locale.ROOT).replace('_', '-'));
  }

  private void print(String change, Text text) {
    String stays = "The table stays at version " + result.version() + ".";
    text.line(
        switch (result.outcome()) {
          case COMMITTED ->
              "Committed version "
                  + result.version()
                  + " at "
                  + text.time(time)
                  + ": "
                  + change
                  + ".";
          case PREVIEW -> "Dry run: " + change + ". " + stays;
          case NOTHING_TO_DO -> "Nothing to do. " + stays;
          case ALREADY_WRITTEN ->
              "Skipped: the application has already written this version or a later one. " + stays;
        });
    if (result.outcome() == WriteResult.Outcome.PREVIEW) {
      result.removedFiles().forEach(path -> text.line("  would remove " + path));
    }
  }

  private String changes() {
    StringJoiner changes = new StringJoiner(", ").setEmptyValue("no row changed");
    add(changes, result.rowsAdded(), "row", " added");
    add(changes, result.rowsRemoved(), "row", " removed");
    add(changes, result.filesAdded(), "file", " added");
    add(changes, result.removedFiles().size(), "file", " removed");
    return changes.toString();
  }

  private static void add(StringJoiner changes, long count, String noun, String verb) {
    if (count > 0) {
      changes.add(Units.count(count, noun) + verb);
    }
  }
}
