package dev.tidelog.internal.commit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.error.WorkerTasks;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.replica.ReplicaManifest;
import dev.tidelog.storage.Stores;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a table is a replica, for one small read. A manifest can be large, but it begins
 * with the table's id, its source and the time of its promotion. So it is parsed only when its
 * first bytes have changed.
 */
final class ReplicaGuard {
  private static final int HEADER_BYTES = 4096;

  /** An older look is made again, so that a commit after a long upload still sees a new copy. */
  private static final Duration LOOK_LASTS = Duration.ofSeconds(1);

  /**
   * What one read showed. Two are equal if no copy or promotion came between them.
   *
   * @param header the manifest's first bytes, one to a character, or "" if there is none
   * @param source where the table with that id is copied from, if it is a replica
   */
  record Role(String header, @Nullable String tableId, @Nullable String source) {
    static final Role NEVER_COPIED = new Role("", null, null);
  }

  /** A read that was sent beside other requests, ahead of the commit that needs it. */
  record Look(FutureTask<Role> role, Instant sent) {}

  private final TableRoot root;
  private volatile Role last = Role.NEVER_COPIED;

  ReplicaGuard(TableRoot root) {
    this.root = root;
  }

  /** Returns the table's role now, or fails with {@code READ_ONLY_REPLICA}. */
  Role requirePrimary(LogState state) {
    return requirePrimary(state, null);
  }

  /** Sends the read now, if the store is remote. */
  @Nullable Look lookAhead() {
    if (root.isLocal()) {
      return null;
    }
    Look look = new Look(new FutureTask<>(this::read), root.environment().clock().instant());
    root.requestThreads().execute(look.role());
    return look;
  }

  /** Does what {@link #requirePrimary(LogState)} does, by an earlier look if that is recent. */
  Role requirePrimary(LogState state, @Nullable Look look) {
    boolean isRecent =
        look != null
            && Duration.between(look.sent(), root.environment().clock().instant())
                    .abs()
                    .compareTo(LOOK_LASTS)
                < 0;
    Role role = isRecent ? WorkerTasks.finish(requireNonNull(look).role()) : read();
    if (role.source() != null && state.metadata().id().equals(role.tableId())) {
      throw new TidelogException(
          ErrorCode.READ_ONLY_REPLICA,
          root
              + " is a replica of "
              + Stores.redact(role.source())
              + ", and a commit would fork it. Write to the source, or run Recovery.promote to make it a table of its own.");
    }
    return role;
  }

  private Role read() {
    String header =
        root.readStart(ReplicaManifest.PATH, HEADER_BYTES)
            .map(bytes -> new String(bytes, ISO_8859_1))
            .orElse("");
    Role role = last;
    if (!header.equals(role.header())) {
      role =
          ReplicaManifest.read(root)
              .map(manifest -> new Role(header, manifest.tableId(), manifest.source()))
              .orElse(new Role(header, null, null));
      last = role;
    }
    return role;
  }
}
