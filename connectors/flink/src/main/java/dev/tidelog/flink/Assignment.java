package dev.tidelog.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.Split;
import dev.tidelog.history.Cursor;
import java.util.Optional;
import org.apache.flink.api.connector.source.SourceSplit;

/**
 * What a reader is given to do, and how far it has got: a split of the snapshot, or the commits
 * after a cursor. Flink keeps it in checkpoints.
 */
public final class Assignment implements SourceSplit {
  private static final String CHANGES = "changes";

  static final StateFormat<Assignment> FORMAT =
      new StateFormat<>(
          (work, out) -> {
            out.writeUTF(work.id);
            StateFormat.writeBytes(work.content, out);
            out.writeLong(work.version);
            out.writeLong(work.millis);
            out.writeLong(work.sent);
          },
          in ->
              new Assignment(
                  in.readUTF(),
                  StateFormat.readBytes(in),
                  in.readLong(),
                  in.readLong(),
                  in.readLong()));

  private final String id;
  private final byte[] content;

  /** The commit of the snapshot or of the cursor, and its time. */
  final long version;

  final long millis;

  /** How many of a split's rows have gone downstream. */
  final long sent;

  private Assignment(String id, byte[] content, long version, long millis, long sent) {
    this.id = id;
    this.content = content;
    this.version = version;
    this.millis = millis;
    this.sent = sent;
  }

  static Assignment of(int number, Split split, long version, long millis) {
    return new Assignment("split-" + number, split.toBytes(), version, millis, 0);
  }

  /** Returns the commits after a cursor, or with none those from the source's starting time. */
  static Assignment changes(Optional<Cursor> cursor, long millis) {
    return new Assignment(
        CHANGES,
        cursor.map(Cursor::toString).orElse("").getBytes(UTF_8),
        cursor.map(Cursor::version).orElse(-1L),
        millis,
        0);
  }

  boolean isChanges() {
    return id.equals(CHANGES);
  }

  Split split() {
    return Split.fromBytes(content);
  }

  Optional<Cursor> cursor() {
    return isChanges() && content.length > 0
        ? Optional.of(Cursor.parse(new String(content, UTF_8)))
        : Optional.empty();
  }

  Assignment after(long rows) {
    return new Assignment(id, content, version, millis, rows);
  }

  @Override
  public String splitId() {
    return id;
  }
}
