package dev.tidelog.internal.parquet;

import java.io.IOException;
import java.io.InputStream;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/** Parses footers and page headers with limits, which Parquet's own entry points do not take. */
final class Thrift {
  private Thrift() {}

  /** Fills {@code target}. No string or list in it can be longer than the bytes available. */
  static <T extends TBase<?, ?>> T read(T target, InputStream in, int available, String what)
      throws IOException {
    try {
      target.read(new TCompactProtocol(new TIOStreamTransport(in), available, available));
      return target;
    } catch (TException | StackOverflowError e) {
      if (e.getCause() instanceof IOException failure) {
        throw failure;
      }
      throw new MalformedParquetException(what + " cannot be parsed", e);
    }
  }
}
