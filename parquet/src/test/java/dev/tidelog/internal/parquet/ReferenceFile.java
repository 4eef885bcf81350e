package dev.tidelog.internal.parquet;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** Makes files with Parquet's reference writer, in layouts that we never write. */
final class ReferenceFile {
  private final Path path;
  private final MessageType type;
  private final ExampleParquetWriter.Builder builder;
  private final List<Group> rows = new ArrayList<>();

  ReferenceFile(Path folder, String fields) {
    this(folder, MessageTypeParser.parseMessageType("message m {" + fields + "}"));
  }

  ReferenceFile(Path folder, MessageType type) {
    path = folder.resolve(UUID.randomUUID() + ".parquet");
    this.type = type;
    builder = ExampleParquetWriter.builder(new LocalOutputFile(path)).withType(type);
  }

  ExampleParquetWriter.Builder options() {
    return builder;
  }

  void add(Group row) {
    rows.add(row);
  }

  Group newRow() {
    rows.add(new SimpleGroup(type));
    return rows.get(rows.size() - 1);
  }

  MemoryFile finish() throws IOException {
    try (var writer = builder.build()) {
      for (Group row : rows) {
        writer.write(row);
      }
    }
    return new MemoryFile(Files.readAllBytes(path));
  }
}
