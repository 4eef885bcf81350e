package dev.tidelog.internal.write;

import dev.tidelog.data.ColumnBatches;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.Envelope;
import dev.tidelog.internal.definition.TargetTable;
import dev.tidelog.internal.io.Deleter;
import dev.tidelog.internal.io.Environment;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.scan.FileSplit;
import java.util.List;

/**
 * The durable files that a task wrote, in order, and the definition under which it checked their
 * rows.
 */
public record TaskOutput(TaskTarget target, List<AddFile> files, long rows) {
  private static final String KIND = "list of written files";

  /** Reads the rows back, in the order of the files. */
  public ColumnBatches batches(Environment environment) {
    TargetTable table = target.table();
    return new FileSplit(
            target.location(),
            table.metadata(),
            table.mapping(),
            table.schema(),
            null,
            files.stream().map(FileSplit.Piece::whole).toList())
        .batches(environment);
  }

  /** Deletes staged files. No commit can name those, whereas one may have taken any other. */
  public void deleteStaged(Environment environment) {
    if (!target.staging()) {
      throw new TidelogException(
          ErrorCode.UNSAFE_OPERATION,
          "These are data files, which a commit may have added to the table. Leave them to a vacuum.");
    }
    try (TableRoot root = new TableRoot(target.location(), environment)) {
      files.forEach(
          file ->
              root.deleter().delete(root.paths().plain(file.path()), Deleter.Reason.UNCOMMITTED));
    }
  }

  public byte[] toBytes() {
    return Envelope.seal(
        KIND,
        JsonObject.EMPTY
            .with("task", target.toJson())
            .with("files", Envelope.lines(files))
            .with("rows", rows));
  }

  public static TaskOutput fromBytes(byte[] bytes) {
    return Envelope.open(
        KIND,
        bytes,
        json ->
            new TaskOutput(
                TaskTarget.fromJson(json.object("task")),
                Envelope.actions(json, "files", AddFile.class),
                Envelope.number(json, "rows")));
  }
}
