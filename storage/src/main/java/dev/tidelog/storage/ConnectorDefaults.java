package dev.tidelog.storage;

import java.net.URI;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Sets up a connector for the way in which a table uses it. What the user has set stays. */
final class ConnectorDefaults {
  static final String GOOGLE_CONNECTOR = "com.google.cloud.hadoop.fs.gcs.GoogleHadoopFileSystem";

  /** Google takes a resumable upload in multiples of this. */
  private static final long GOOGLE_CHUNK = 256 << 10;

  private ConnectorDefaults() {}

  /** Returns a copy of a configuration that suits a root, or refuses a root that cannot work. */
  static Configuration forRoot(URI root, Configuration given) throws UnsupportedStoreException {
    Configuration configuration = new Configuration(given);
    String bucket = String.valueOf(root.getAuthority());
    if (root.getScheme().startsWith("s3")) {
      if (bucket.endsWith("--x-s3") || bucket.endsWith("--xa-s3")) {
        throw new UnsupportedStoreException(
            "Cannot open "
                + root
                + ": it is in an S3 directory bucket (S3 Express One Zone), which lists in no order and cannot list from a name. Use a general purpose bucket.");
      }
      // Waiting for "100 Continue" makes two round trips of each PUT.
      prefer(configuration, "fs.s3a.connection.expect.continue", "false");
    }
    if (root.getScheme().equals("gs")) {
      forGoogle(configuration);
    }
    return configuration;
  }

  private static void forGoogle(Configuration configuration) {
    prefer(configuration, "fs.gs.impl", GOOGLE_CONNECTOR);
    if (!configuration.get("fs.gs.impl").equals(GOOGLE_CONNECTOR)) {
      return;
    }

    prefer(configuration, "fs.gs.client.type", "HTTP_API_CLIENT");
    // Each of these adds requests to a call, for the sake of folders that a table does not need.
    prefer(configuration, "fs.gs.create.items.conflict.check.enable", "false");
    prefer(configuration, "fs.gs.implicit.dir.repair.enable", "false");
    prefer(configuration, "fs.gs.status.parallel.enable", "false");
    // Each open upload holds a chunk and a pipe, and a write may have 256 files open.
    long chunks = Math.max(1, Math.min(32, Runtime.getRuntime().maxMemory() / 1024 / GOOGLE_CHUNK));
    prefer(
        configuration,
        "fs.gs.outputstream.upload.chunk.size",
        Long.toString(chunks * GOOGLE_CHUNK));
    prefer(configuration, "fs.gs.outputstream.pipe.buffer.size", Long.toString(GOOGLE_CHUNK / 2));
    prefer(configuration, "fs.gs.outputstream.buffer.size", "0");
    // Hadoop's defaults are for a connector of its own, and Google's cannot parse a size such as
    // 64m.
    // Unsetting them would not last, since loading a connector makes Hadoop read its defaults
    // again.
    configuration
        .getValByRegex("^fs\\.gs\\..*\\.(size|limit)$")
        .forEach(
            (key, value) -> {
              if (value.matches("\\d+[kmgKMG]")) {
                configuration.setLong(key, configuration.getLongBytes(key, 0));
              }
            });
  }

  private static void prefer(Configuration configuration, String key, String value) {
    if (!isSetByUser(configuration, key)) {
      configuration.set(key, value);
    }
  }

  private static boolean isSetByUser(Configuration configuration, String key) {
    String[] sources = configuration.getPropertySources(key);
    return configuration.getRaw(key) != null
        && (sources == null || !List.of(sources).contains("core-default.xml"));
  }
}
