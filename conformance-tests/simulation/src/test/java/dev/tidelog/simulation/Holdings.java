package dev.tidelog.simulation;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Where the rows are at one site, at one moment.
 *
 * @param live the rows of the latest version whose files are intact
 * @param setAside the rows in intact files under {@code _tidelog}
 * @param stored the rows in any intact file, whether or not a log names it
 */
record Holdings(
    Location site,
    Volume files,
    Revision head,
    long removals,
    Map<Long, RowFile> live,
    Set<Long> setAside,
    Set<Long> stored) {

  static Holdings of(Location site, Catalog catalog) {
    Revision head = site.head();
    Map<Long, RowFile> live = new TreeMap<>();
    head.files.forEach(
        (path, file) -> {
          if (file.isIntactAt(site.volume, path)) {
            file.rows.forEach(row -> live.put(row, file));
          }
        });
    Set<Long> setAside = rowsUnder("_tidelog/", site, catalog);
    Set<Long> stored = rowsUnder("day=", site, catalog);
    stored.addAll(setAside);
    return new Holdings(site, site.volume.snapshot(), head, site.removals, live, setAside, stored);
  }

  boolean holds(long row) {
    return live.containsKey(row) || setAside.contains(row);
  }

  private static Set<Long> rowsUnder(String prefix, Location site, Catalog catalog) {
    Set<Long> rows = new TreeSet<>();
    site.volume
        .under(prefix)
        .forEach(
            (path, file) -> {
              if (path.contains("day=")) {
                catalog.dataFile(file.bytes).ifPresent(known -> rows.addAll(known.rows));
              }
            });
    return rows;
  }
}
