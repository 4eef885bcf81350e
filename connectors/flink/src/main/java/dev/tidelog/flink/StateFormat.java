package dev.tidelog.flink;

import dev.tidelog.WrittenFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/**
 * How a value is kept in a checkpoint or savepoint. A release reads what every earlier one wrote.
 */
record StateFormat<T>(Writing<T> writing, Reading<T> reading)
    implements SimpleVersionedSerializer<T> {
  private static final int VERSION = 1;

  interface Writing<T> {
    void write(T value, DataOutputSerializer out) throws IOException;
  }

  interface Reading<T> {
    T read(DataInputDeserializer in) throws IOException;
  }

  static final StateFormat<WrittenFiles> FILES =
      new StateFormat<>(
          (files, out) -> writeBytes(files.toBytes(), out),
          in -> WrittenFiles.fromBytes(readBytes(in)));

  @Override
  public int getVersion() {
    return VERSION;
  }

  @Override
  public byte[] serialize(T value) throws IOException {
    DataOutputSerializer out = new DataOutputSerializer(1024);
    writing.write(value, out);
    return out.getCopyOfBuffer();
  }

  @Override
  public T deserialize(int version, byte[] bytes) throws IOException {
    if (version != VERSION) {
      throw new IOException(
          "The state has the format version %d, and this release of Tidelog reads %d. Use the release that wrote it, or a later one."
              .formatted(version, VERSION));
    }
    return reading.read(new DataInputDeserializer(bytes));
  }

  void writeAll(Collection<T> values, DataOutputSerializer out) throws IOException {
    out.writeInt(values.size());
    for (T value : values) {
      writing.write(value, out);
    }
  }

  List<T> readAll(DataInputDeserializer in) throws IOException {
    List<T> values = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      values.add(reading.read(in));
    }
    return values;
  }

  static void writeBytes(byte[] bytes, DataOutputSerializer out) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  static byte[] readBytes(DataInputDeserializer in) throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return bytes;
  }
}
