package dev.tidelog.simulation;

import java.net.URI;

/** The two families of store, which fail in different ways. */
enum StoreKind {
  /** Settable mtimes; a listing may miss or catch what changes during it; open files stay. */
  DISK("file:///simulated/"),
  /** Paged listings from a name; mtimes in whole seconds; a failed write may land later. */
  BUCKET("sim://bucket/");

  private final String prefix;

  StoreKind(String prefix) {
    this.prefix = prefix;
  }

  URI locate(String table) {
    return URI.create(prefix + table + "/");
  }
}
