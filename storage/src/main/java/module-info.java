/**
 * Stores: the few file operations that a table needs, on local disk and on Hadoop's file systems.
 *
 * <p>Hadoop and its connectors are optional and have no module names, so they are not required
 * here. They may be on the class path or the module path.
 */
module dev.tidelog.storage {
  requires static org.jspecify;
  requires org.slf4j;

  exports dev.tidelog.storage;
}
