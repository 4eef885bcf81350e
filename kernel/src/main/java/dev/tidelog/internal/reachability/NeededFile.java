package dev.tidelog.internal.reachability;

import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.ChangeFile;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.action.FileAction;
import dev.tidelog.internal.action.RemoveFile;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.io.TableRoot;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file that the log depends on, with what the log says of it.
 *
 * @param path its plain path
 * @param size its size, or -1 if the log does not say
 * @param sha256 its checksum, if its writer recorded one
 * @param absolute whether the log names it in a way that does not move with the table
 */
public record NeededFile(
    String path, Role role, long size, @Nullable String sha256, boolean absolute)
    implements Serializable {
  static final Pattern UNIQUE =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  /** What a file holds. */
  public enum Role {
    DATA("data file"),
    VECTOR("deletion vector file"),
    CHANGES("change file");

    private final String noun;

    Role(String noun) {
      this.noun = noun;
    }

    @Override
    public String toString() {
      return noun;
    }
  }

  public static NeededFile data(AddFile add, LogPaths paths) {
    return of(add.path(), Role.DATA, add.size(), add.sha256().orElse(null), paths);
  }

  /** Returns a file action's deletion vector file, if it has one. */
  public static Optional<NeededFile> vector(FileAction action, LogPaths paths) {
    return Optional.ofNullable(action.deletionVector()).flatMap(vector -> vector(vector, paths));
  }

  public static Optional<NeededFile> vector(DeletionVector vector, LogPaths paths) {
    return vector.path().map(path -> of(path, Role.VECTOR, -1, null, paths));
  }

  /** Returns the files that an action brings into the table. */
  public static List<NeededFile> broughtBy(Action action, LogPaths paths) {
    if (action instanceof AddFile add) {
      NeededFile data = data(add, paths);
      return vector(add, paths).map(vector -> List.of(data, vector)).orElse(List.of(data));
    }
    return action instanceof ChangeFile changes
        ? List.of(of(changes.path(), Role.CHANGES, changes.size(), null, paths))
        : List.of();
  }

  /** Returns the files that an action brings, or that the change feed reads for its removal. */
  public static List<NeededFile> namedBy(Action action, LogPaths paths) {
    if (!(action instanceof RemoveFile remove)) {
      return broughtBy(action, paths);
    }
    NeededFile data =
        of(remove.path(), Role.DATA, Objects.requireNonNullElse(remove.size(), -1L), null, paths);
    return vector(remove, paths).map(vector -> List.of(data, vector)).orElse(List.of(data));
  }

  private static NeededFile of(
      String logPath, Role role, long size, @Nullable String sha256, LogPaths paths) {
    String plain = paths.plain(logPath);
    return new NeededFile(
        plain, role, size, sha256, LogPaths.isAbsolute(logPath) || LogPaths.isOutside(plain));
  }

  /** Tells whether the name holds a UUID, so that no fork can have another file under it. */
  public boolean hasUniqueName() {
    return UNIQUE.matcher(path).region(path.lastIndexOf('/') + 1, path.length()).find();
  }

  /**
   * Tells whether a file is named as the engines name their data files, or as our stores name one
   * in the making.
   */
  public static boolean isNamedLikeAWriters(String path) {
    String name = path.substring(path.lastIndexOf('/') + 1);
    return (name.endsWith(".parquet") && UNIQUE.matcher(name).find())
        || (name.startsWith(".tidelog-") && name.endsWith(".tmp"));
  }

  public boolean isOutside() {
    return LogPaths.isOutside(path);
  }

  /** Tells whether writing the file would forge a commit or a record of ours, or cannot be done. */
  public boolean isUnsafe() {
    return path.isEmpty()
        || path.indexOf('\0') >= 0
        || isUnder(TableRoot.LOG)
        || isUnder(TableRoot.RECORDS);
  }

  /** Some file systems ignore case, and some take a backslash for a slash. */
  private boolean isUnder(String folder) {
    return path.regionMatches(true, 0, folder, 0, folder.length())
        && (path.length() == folder.length() || "/\\".indexOf(path.charAt(folder.length())) >= 0);
  }
}
