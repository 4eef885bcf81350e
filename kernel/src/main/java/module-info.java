/**
 * Delta Lake tables whose history stays true. Start at {@link dev.tidelog.Table}. To read and write
 * records that are not public, open their package to this module.
 */
module dev.tidelog {
  requires transitive dev.tidelog.parquet;
  requires transitive dev.tidelog.storage;
  requires static org.jspecify;
  requires com.fasterxml.jackson.core;
  requires dev.tidelog.sql;
  requires org.slf4j;
  requires roaringbitmap;

  exports dev.tidelog;
  exports dev.tidelog.catalog;
  exports dev.tidelog.filter;
  exports dev.tidelog.history;
  exports dev.tidelog.housekeeping;
  exports dev.tidelog.recovery;
  exports dev.tidelog.retention;
  exports dev.tidelog.work;
}
