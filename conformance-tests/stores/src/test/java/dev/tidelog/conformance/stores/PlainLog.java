package dev.tidelog.conformance.stores;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.DataFile;
import dev.tidelog.storage.Content;
import dev.tidelog.storage.Store;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Commits written straight to a store, as another engine would leave them. */
final class PlainLog {
  static final Instant START = Instant.parse("2024-01-01T00:00:00Z");

  private static final String HEADER =
      """
      {"protocol":{"minReaderVersion":1,"minWriterVersion":7,"writerFeatures":["inCommitTimestamp"]}}
      {"metaData":{"id":"t","format":{"provider":"parquet"},"partitionColumns":[],\
      "configuration":{"delta.enableInCommitTimestamps":"true","delta.enableExpiredLogCleanup":"false"},\
      "schemaString":"{\\"type\\":\\"struct\\",\\"fields\\":[\
      {\\"name\\":\\"id\\",\\"type\\":\\"long\\",\\"nullable\\":true,\\"metadata\\":{}}]}"}}
      """;

  private PlainLog() {}

  static String path(long version) {
    return String.format(Locale.ROOT, "_delta_log/%020d.json", version);
  }

  static Instant timeOf(long version) {
    return START.plusSeconds(version * 60 + version * version % 59);
  }

  static byte[] commit(long version) {
    String info =
        "{\"commitInfo\":{\"inCommitTimestamp\":" + timeOf(version).toEpochMilli() + "}}\n";
    return (version == 0 ? info + HEADER : info).getBytes(UTF_8);
  }

  /** Writes the versions from {@code first} to {@code last}. */
  static void write(String location, long first, long last) throws IOException {
    try (Store store = Site.store(location)) {
      for (long version = first; version <= last; version++) {
        store.replace(path(version), Content.of(commit(version)));
      }
    }
  }

  static List<DataFile> file(String name) {
    return List.of(DataFile.of(name, 1, Map.of(), "0".repeat(64)));
  }
}
