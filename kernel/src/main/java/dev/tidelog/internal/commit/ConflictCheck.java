package dev.tidelog.internal.commit;

import dev.tidelog.error.ConflictException;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.AppTransaction;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.action.DomainMetadata;
import dev.tidelog.internal.action.FileAction;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.Protocol;
import dev.tidelog.internal.action.RemoveFile;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.log.KeySet;
import dev.tidelog.internal.log.LogState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides whether a change can be ordered after the commits that won against it. */
final class ConflictCheck {
  private final Rebase rebase;
  private final Change change;
  private final LogState basis;
  private final LogPaths paths;

  /** Prepares to move a change that is known to be valid on top of {@code basis} to a head. */
  ConflictCheck(Change prepared, LogState basis, LogState head) {
    this.rebase = new Rebase(prepared, basis, head);
    this.change = rebase.change();
    this.basis = basis;
    this.paths = basis.root().paths();
  }

  /** Returns the change to commit if there is no conflict. */
  Change rebased() {
    return change;
  }

  /** Tells, without reading a commit, that the change is an append whose table still fits it. */
  boolean isAppendOntoSameTable(LogState head) {
    return rebase.isAppend() && rebase.accepts(head.protocol()) && rebase.accepts(head.metadata());
  }

  /** Tells whether the change's applications stand as they did, or as its own handle left them. */
  boolean hasNoRival(LogState head, Map<String, AppTransaction> ownWrites) {
    for (AppTransaction own : change.all(AppTransaction.class)) {
      AppTransaction latest = head.transactions().get(own.appId());
      if (!Objects.equals(latest, basis.transactions().get(own.appId()))
          && (latest == null || !latest.equals(ownWrites.get(own.appId())))) {
        return false;
      }
    }
    return true;
  }

  /** Fails with a {@link ConflictException} that names the first winner in the way. */
  void requireNoConflictUpTo(LogState head) {
    if (head.isSameCommitAs(basis) || (isAppendOntoSameTable(head) && hasNoRival(head, Map.of()))) {
      return;
    }
    KeySet removed = new KeySet();
    change.removed().paths(paths).forEach(removed::add);
    // Committing a file again, as with new statistics, must not bring it back from the dead.
    Set<String> added =
        change.all(AddFile.class).stream()
            .map(file -> paths.plain(file.path()))
            .collect(Collectors.toSet());
    for (long version = basis.version() + 1; version <= head.version(); version++) {
      long winner = version;
      try (Stream<Action> actions =
          basis.log().actions(version).orElseThrow(() -> cleanedUp(winner))) {
        new Winner(winner, removed, added).check(actions);
      }
    }
    // After a resync, the commits that follow the basis's number belong to another history.
    if (!basis.stillHolds()) {
      throw cleanedUp(basis.version());
    }
  }

  /** Tells whether a winner's new rows in the range that was read contradict this change. */
  private boolean mindsAppends(boolean winnerIsBlind) {
    boolean changesMetadata = !change.all(Metadata.class).isEmpty();
    List<AddFile> added = change.all(AddFile.class);
    boolean onlyRearranges =
        !(added.isEmpty() && change.removed().isEmpty())
            && Stream.concat(added.stream(), change.removed().stream())
                .noneMatch(FileAction::dataChange);
    if (!changesMetadata && onlyRearranges) {
      return false;
    }
    String level = basis.metadata().configuration().get(TableProperties.ISOLATION_LEVEL);
    return changesMetadata || !winnerIsBlind || !"WriteSerializable".equalsIgnoreCase(level);
  }

  private static ConflictException cleanedUp(long version) {
    return new ConflictException(
        ConflictException.Kind.REMOVED_WHAT_WAS_READ,
        version,
        "has left the log since, so what it changed cannot be known");
  }

  /** One winning commit. Of several conflicts with it, the most fundamental is reported. */
  private final class Winner {
    private final long version;
    private final KeySet removed;
    private final Set<String> added;
    private final Map<ConflictException.Kind, String> found = new HashMap<>();
    private boolean blind;

    Winner(long version, KeySet removed, Set<String> added) {
      this.version = version;
      this.removed = removed;
      this.added = added;
    }

    void check(Stream<Action> actions) {
      actions.forEach(this::note);
      if (!mindsAppends(blind)) {
        found.remove(ConflictException.Kind.CONCURRENT_APPEND);
      }
      for (ConflictException.Kind kind :
          List.of(
              ConflictException.Kind.PROTOCOL_CHANGED,
              ConflictException.Kind.METADATA_CHANGED,
              ConflictException.Kind.SAME_APPLICATION,
              ConflictException.Kind.REMOVED_TWICE,
              ConflictException.Kind.REMOVED_WHAT_WAS_READ,
              ConflictException.Kind.CONCURRENT_APPEND,
              ConflictException.Kind.SAME_DOMAIN)) {
        String deed = found.get(kind);
        if (deed != null) {
          throw new ConflictException(kind, version, deed);
        }
      }
    }

    private void note(Action action) {
      if (action instanceof CommitInfo info) {
        blind = info.isBlindAppend();
      } else if (action instanceof Protocol protocol && !rebase.accepts(protocol)) {
        found.put(ConflictException.Kind.PROTOCOL_CHANGED, "changed the table's protocol");
      } else if (action instanceof Metadata metadata && !rebase.accepts(metadata)) {
        found.put(
            ConflictException.Kind.METADATA_CHANGED, "changed the table's schema or properties");
      } else if (action instanceof AppTransaction other
          && change.all(AppTransaction.class).stream()
              .anyMatch(own -> own.appId().equals(other.appId()))) {
        found.put(
            ConflictException.Kind.SAME_APPLICATION,
            "was written by the same application, '" + other.appId() + "'");
      } else if (action instanceof DomainMetadata other
          && change.all(DomainMetadata.class).stream()
              .anyMatch(own -> own.domain().equals(other.domain()))) {
        found.put(
            ConflictException.Kind.SAME_DOMAIN,
            "changed the same metadata domain, '" + other.domain() + "'");
      } else if (action instanceof AddFile add
          && add.dataChange()
          && change.reads().range().test(add)) {
        found.putIfAbsent(
            ConflictException.Kind.CONCURRENT_APPEND,
            "added " + paths.plain(add.path()) + " to the rows that this operation read");
      } else if (action instanceof RemoveFile remove) {
        noteRemoval(paths.plain(remove.path()));
      }
    }

    private void noteRemoval(String path) {
      if (removed.contains(path)) {
        found.putIfAbsent(
            ConflictException.Kind.REMOVED_TWICE,
            "removed " + path + ", which this operation also removes");
      } else if (change.reads().files().test(path) || added.contains(path)) {
        found.putIfAbsent(
            ConflictException.Kind.REMOVED_WHAT_WAS_READ,
            "removed " + path + ", which this operation read");
      }
    }
  }
}
