package dev.tidelog.simulation;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** A version within a history that can fork, so that its number alone does not identify it. */
final class Revision {
  /** The parent of each table's first version. */
  static final Revision NONE = new Revision(Version.NONE, Optional.empty(), Map.of(), Set.of());

  final Version version;
  final Optional<Revision> parent;

  /** The live data files by path, in order. */
  final Map<String, RowFile> files;

  /** The rows that this version or an ancestor removed on request, and that have not come back. */
  final Set<Long> dropped;

  Revision(
      Version version, Optional<Revision> parent, Map<String, RowFile> files, Set<Long> dropped) {
    this.version = version;
    this.parent = parent;
    this.files = files;
    this.dropped = dropped;
  }

  long number() {
    return version.number();
  }

  /** Returns the ids of the rows, in order. */
  List<Long> rows() {
    return rowsIn(path -> true);
  }

  List<Long> rowsIn(Predicate<String> paths) {
    List<Long> rows = new ArrayList<>();
    files.forEach((path, file) -> rows.addAll(paths.test(path) ? file.rows : Set.of()));
    Collections.sort(rows);
    return rows;
  }

  /** Returns the ancestor with a number, or this revision if it is no newer. */
  Revision at(long number) {
    return number() <= number ? this : parent.map(older -> older.at(number)).orElse(this);
  }

  /** Tells whether the other revision is this one or an ancestor of it. */
  boolean includes(Revision other) {
    return at(other.number()) == other;
  }

  /** Finds the file that this version, or the nearest ancestor that has one, names by a path. */
  Optional<RowFile> everNamed(String path) {
    return Optional.ofNullable(files.get(path))
        .or(() -> parent.flatMap(older -> older.everNamed(path)));
  }

  List<Long> pinnedVersions() {
    return version.properties().entrySet().stream()
        .filter(property -> property.getKey().startsWith(Curator.PIN_PREFIX))
        .map(property -> Long.parseLong(property.getValue().substring("1:".length())))
        .sorted()
        .toList();
  }

  @Override
  public String toString() {
    return "version " + number() + " with the rows " + rows();
  }
}
