/** Tables in Unity Catalog. Start at {@link dev.tidelog.unity.UnityCatalog}. */
module dev.tidelog.unity {
  requires transitive dev.tidelog;
  requires static org.jspecify;
  requires com.fasterxml.jackson.core;
  requires java.net.http;

  exports dev.tidelog.unity;
}
