package dev.tidelog.internal.parquet;

import java.util.Locale;
import org.apache.parquet.format.CompressionCodec;

/** The compressions that we write. */
public enum Codec {
  UNCOMPRESSED,
  SNAPPY,
  GZIP,
  LZ4_RAW,
  ZSTD;

  /** Returns the codec of a name, or Zstandard for an unknown one. "lz4" means plain LZ4 blocks. */
  public static Codec named(String name) {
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
