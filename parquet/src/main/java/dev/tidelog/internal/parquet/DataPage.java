package dev.tidelog.internal.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/** What is left to decode of a decompressed data page. */
final class DataPage {
  final RunDecoder repetitions;
  final RunDecoder definitions;
  final Encoding encoding;

  /** The entries that have not been decoded. */
  int left;

  private final ParquetNode leaf;
  private final ByteBuffer bytes;
  private final @Nullable LeafValues dictionary;
  private @Nullable ValueDecoder decoder;

  DataPage(
      ParquetNode leaf,
      int entries,
      RunDecoder repetitions,
      RunDecoder definitions,
      Encoding encoding,
      ByteBuffer bytes,
      @Nullable LeafValues dictionary) {
    this.leaf = leaf;
    this.left = entries;
    this.repetitions = repetitions;
    this.definitions = definitions;
    this.encoding = encoding;
    this.bytes = bytes;
    this.dictionary = dictionary;
  }

  /** Starts on first use, since a page of nulls may lack even the encoding's header. */
  ValueDecoder decoder() throws IOException {
    if (decoder == null) {
      decoder = ValueDecoder.of(leaf, encoding, bytes, left, dictionary);
    }
    return decoder;
  }
}
