/** Reads CSV, JSON and Parquet files as rows. Start at {@link dev.tidelog.ingest.InputFiles}. */
module dev.tidelog.ingest {
  requires transitive dev.tidelog;
  requires static org.jspecify;
  requires com.fasterxml.jackson.core;
  requires de.siegmar.fastcsv;
  requires org.slf4j;

  exports dev.tidelog.ingest;
}
