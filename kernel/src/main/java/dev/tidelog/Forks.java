package dev.tidelog;

import dev.tidelog.data.Rows;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.io.Interrupts;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.recovery.forks.ForkFolder;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The versions that a table gave up in a fail-back, which {@link Replication#withResync} set aside.
 * Nothing merges them: read their rows, and append those that you still want.
 *
 * <pre>{@code
 * for (Forks.Tail fork : Forks.of(table).list()) {
 *   try (Rows rows = fork.changes()) { ... }
 * }
 * }</pre>
 */
public final class Forks {
  private final TableRoot root;

  private Forks(TableRoot root) {
    this.root = root;
  }

  /** Returns the forks of an open table. They can be read for as long as it is open. */
  public static Forks of(Table table) {
    return new Forks(table.context().root());
  }

  /** Returns what each resync set aside, oldest first. */
  public List<Tail> list() {
    return ForkFolder.in(root).stream().map(Tail::new).toList();
  }

  /** Returns the fork with an id, or fails with {@code INVALID_INPUT}. */
  public Tail get(String id) {
    List<Tail> all = list();
    return all.stream()
        .filter(fork -> fork.id().equals(id))
        .findFirst()
        .orElseThrow(
            () ->
                new TidelogException(
                    ErrorCode.INVALID_INPUT,
                    "%s has no fork '%s'. %s"
                        .formatted(
                            root,
                            id,
                            all.isEmpty()
                                ? "No resync has set any version aside there."
                                : all.stream()
                                    .map(Tail::id)
                                    .collect(Collectors.joining(", ", "Give one of: ", ".")))));
  }

  /** The end of a history, from where it parted from the table's. */
  public static final class Tail {
    private final ForkFolder fork;

    private Tail(ForkFolder fork) {
      this.fork = fork;
    }

    /** Returns the name of its folder under {@code _tidelog/forks}. */
    public String id() {
      return fork.folder().name();
    }

    /** Returns the numbers that its versions had. The table has given them to others since. */
    public VersionRange versions() {
      return fork.versions();
    }

    /** Returns when it was set aside, unless its folder was renamed. */
    public Optional<Instant> setAsideAt() {
      return fork.folder().time();
    }

    /**
     * Reads its changes as {@link Changes} would have, with the partition columns. Close them. Rows
     * that it deleted from a file which the table has vacuumed since are left out, with a warning
     * in the log.
     */
    public Rows changes() {
      return changes(versions());
    }

    /**
     * Does the same for some of its versions, as is needed where one dropped or retyped a column.
     */
    public Rows changes(VersionRange some) {
      if (!versions().contains(some.first())
          || !versions().contains(some.last())
          || some.first() > some.last()) {
        throw new TidelogException(
            ErrorCode.INVALID_INPUT,
            "The fork %s has the versions %s, and cannot give those from %d to %d. Name two of its own, the earlier one first."
                .formatted(id(), versions(), some.first(), some.last()));
      }
      return Interrupts.explaining(() -> fork.changes(some));
    }
  }
}
