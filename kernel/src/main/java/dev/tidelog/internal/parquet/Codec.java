package dev.tidelog.internal.parquet;

import java.util.Locale;
import java.util.Map;
import org.apache.parquet.format.CompressionCodec;

/** The compressions that we write. */
public enum Codec {
  UNCOMPRESSED,
  SNAPPY,
  GZIP,
  LZ4_RAW,
  ZSTD;

  /**
   * Returns the codec that a table's properties ask for. As the protocol advises, that is Zstandard
   * if they name none or an unknown one. Hadoop's deprecated LZ4 frames give way to plain LZ4.
   */
  public static Codec forTable(Map<String, String> properties) {
    String name = properties.getOrDefault("delta.parquet.compression.codec", "");
    return switch (name.strip().toLowerCase(Locale.ROOT)) {
      case "uncompressed", "none" -> UNCOMPRESSED;
      case "snappy" -> SNAPPY;
      case "gzip" -> GZIP;
      case "lz4", "lz4_raw" -> LZ4_RAW;
      default -> ZSTD;
    };
  }

  CompressionCodec inFooter() {
    return CompressionCodec.valueOf(name());
  }
}
