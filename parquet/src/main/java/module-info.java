/** Schemas, rows and errors, and Parquet files. It knows nothing of the Delta log. */
@SuppressWarnings("module") // The kernel is compiled after it.
module dev.tidelog.parquet {
  requires static org.jspecify;
  requires com.fasterxml.jackson.core;
  requires com.github.luben.zstd_jni;
  requires dev.tidelog.sql;
  requires dev.tidelog.storage;
  requires org.slf4j;

  // These jars declare no module name, and so go by their file names. "dec" is org.brotli:dec.
  requires aircompressor;
  requires dec;
  requires parquet.common;
  requires parquet.format.structures;
  requires parquet.variant;

  // For aircompressor, which uses sun.misc.Unsafe and cannot say so itself.
  requires jdk.unsupported;

  exports dev.tidelog.data;
  exports dev.tidelog.error;
  exports dev.tidelog.schema;

  // What the kernel builds on.
  exports dev.tidelog.internal.column to
      dev.tidelog,
      dev.tidelog.arrow;
  exports dev.tidelog.internal.error to
      dev.tidelog;
  exports dev.tidelog.internal.json to
      dev.tidelog,
      dev.tidelog.unity;
  exports dev.tidelog.internal.parquet to
      dev.tidelog;
  exports dev.tidelog.internal.source to
      dev.tidelog;
}
