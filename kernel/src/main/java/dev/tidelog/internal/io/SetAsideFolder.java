package dev.tidelog.internal.io;

import dev.tidelog.storage.Entry;
import java.io.Serializable;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A folder under {@code _tidelog} in which one operation keeps whatever it replaces or removes. It
 * is made when the first file is kept, and only an erasure deletes from it.
 */
public record SetAsideFolder(String path) implements Serializable {
  public static final String FORKS = TableRoot.RECORDS + "/forks/";
  static final String REPLACED = TableRoot.RECORDS + "/replaced/";
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** Chooses a new folder for the versions that a table gives up to follow another. */
  public static SetAsideFolder forFork(Environment environment) {
    return beneath(FORKS, environment);
  }

  /** Chooses a new folder for damaged or outdated files. */
  public static SetAsideFolder forReplaced(Environment environment) {
    return beneath(REPLACED, environment);
  }

  /** Returns all such folders of a table. */
  public static List<SetAsideFolder> allIn(TableRoot root) {
    return Stream.of(FORKS, REPLACED)
        .flatMap(parent -> root.list(parent.substring(0, parent.length() - 1)).stream())
        .filter(entry -> entry.kind() == Entry.Kind.FOLDER)
        .map(entry -> new SetAsideFolder(entry.path()))
        .toList();
  }

  private static SetAsideFolder beneath(String parent, Environment environment) {
    String id = environment.newId().toString().substring(0, 8);
    return new SetAsideFolder(parent + STAMP.format(environment.clock().instant()) + "-" + id);
  }

  /** Returns the folder's own name. */
  public String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** Returns when the folder was chosen, to the second, unless someone has renamed it. */
  public Optional<Instant> time() {
    try {
      return Optional.of(STAMP.parse(name().split("-", -1)[0], Instant::from));
    } catch (DateTimeException renamed) {
      return Optional.empty();
    }
  }

  /** Returns where a file of the table is kept. */
  public String placeOf(String file) {
    return path + "/" + file;
  }
}
