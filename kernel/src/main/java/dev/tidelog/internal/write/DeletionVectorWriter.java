package dev.tidelog.internal.write;

import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.error.StoreErrors;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import dev.tidelog.internal.scan.DeletedRows;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.UUID;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Stores deletion vectors, many to a file, and makes the actions that add their data files again.
 * It belongs to one thread.
 */
public final class DeletionVectorWriter {
  private static final int FORMAT_VERSION = 1;
  private static final int FILE_BYTES = 2 << 20;

  private final StagedFiles staged;
  private final ByteArrayOutputStream content = new ByteArrayOutputStream();
  private @Nullable UUID id;
  private String path = "";

  public DeletionVectorWriter(StagedFiles staged) {
    this.staged = staged;
  }

  /**
   * Returns a file with a vector in place of any that it has. The vector is durable after {@link
   * #finish}.
   *
   * @param rows how many rows the file holds, hidden ones included
   */
  public AddFile hide(AddFile file, long rows, DeletedRows hidden) {
    if (content.size() >= FILE_BYTES) {
      finish();
    }
    if (id == null) {
      id = staged.root().environment().newId();
      content.write(FORMAT_VERSION);
    }
    byte[] bitmap = hidden.toBytes();
    DeletionVector vector =
        DeletionVector.inFile(id, content.size(), bitmap.length, hidden.count());
    path = vector.path().orElseThrow();
    CRC32 crc = new CRC32();
    crc.update(bitmap);
    content.writeBytes(
        ByteBuffer.allocate(bitmap.length + 2 * Integer.BYTES)
            .putInt(bitmap.length)
            .put(bitmap)
            .putInt((int) crc.getValue())
            .array());
    return new AddFile(
        file.path(),
        file.partitionValues(),
        file.size(),
        file.modificationTime(),
        true,
        widened(file.stats(), rows),
        file.tags(),
        vector,
        file.baseRowId(),
        file.defaultRowCommitVersion(),
        file.clusteringProvider());
  }

  /**
   * The protocol asks for the count of all rows, and for notice that a bound may be a hidden row's.
   */
  private static String widened(@Nullable String stats, long rows) {
    JsonObject known;
    try {
      known = stats == null ? JsonObject.EMPTY : Json.parseObject(stats);
    } catch (IOException unreadable) {
      known = JsonObject.EMPTY;
    }
    return known.with("numRecords", rows).with("tightBounds", JsonValue.of(false)).toJson();
  }

  /** Makes the vectors so far durable. A dry run writes nothing. */
  public void finish() {
    if (id != null && !staged.settings().preview()) {
      try (OutputStream out = staged.create(path)) {
        content.writeTo(out);
      } catch (IOException e) {
        throw StoreErrors.failure("write", staged.root().describe(path), e);
      }
      staged.closed(path);
    }
    id = null;
    content.reset();
  }
}
