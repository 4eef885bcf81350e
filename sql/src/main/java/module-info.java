/** The SQL grammar that Tidelog's other modules share. It has no API. */
@SuppressWarnings("module") // The modules that it exports to are compiled after it.
module dev.tidelog.sql {
  requires static org.jspecify;
  requires org.antlr.antlr4.runtime;

  exports dev.tidelog.internal.sql to
      dev.tidelog,
      dev.tidelog.parquet;
}
