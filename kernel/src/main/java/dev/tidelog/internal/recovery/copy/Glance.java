package dev.tidelog.internal.recovery.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.internal.io.Sha256;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.recovery.RecoveryPoint;
import dev.tidelog.storage.Entry;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/**
 * Shows in four requests that a replica is still current: read its {@link RecoveryPoint}, list the
 * end of each log, and write the point again.
 *
 * <p>The point holds digests of the two listings as they were before a full comparison found the
 * tables level. Names, sizes and mtimes go into them. Any difference leads to a full copy, so an
 * mtime that changes costs time and decides nothing.
 */
public final class Glance {
  /** While following, a recovery point whose version has not changed is written this often. */
  public static final Duration RENEW_EVERY = Duration.ofSeconds(10);

  /** A copy with one of these has work to do that no listing shows. */
  private static final Set<CopySettings.Option> THOROUGH =
      EnumSet.of(CopySettings.Option.PRUNE, CopySettings.Option.RESYNC);

  /** These change nothing in the replica that a copy leaves. */
  private static final Set<CopySettings.Option> WITHOUT_EFFECT =
      EnumSet.of(
          CopySettings.Option.PREVIEW, CopySettings.Option.FOLLOWING, CopySettings.Option.GLANCE);

  private Glance() {}

  /** Renews a point and returns true, if neither log has changed since it was made. */
  static boolean confirms(
      RecoveryPoint point, TableRoot source, TableRoot replica, CopySettings settings) {
    Instant asked = replica.environment().clock().instant();
    if (point.glance() == null
        || !Collections.disjoint(settings.options(), THOROUGH)
        || !take(source, replica, point.version(), settings).equals(point.glance())) {
      return false;
    }
    if (!settings.has(CopySettings.Option.PREVIEW)) {
      point.renewed(asked).write(replica);
    }
    return true;
  }

  /** Tells, by one request, whether the source has had nothing new since a point was made. */
  public static boolean isUnchanged(RecoveryPoint point, TableRoot source) {
    RecoveryPoint.Digests seen = point.glance();
    return seen != null && seen.source().equals(digest(source, point.version(), ""));
  }

  static RecoveryPoint.Digests take(
      TableRoot source, TableRoot replica, long version, CopySettings settings) {
    String options =
        settings.options().stream()
            .filter(option -> !THOROUGH.contains(option) && !WITHOUT_EFFECT.contains(option))
            .sorted()
            .toList()
            .toString();
    return new RecoveryPoint.Digests(
        digest(source, version, ""), digest(replica, version, options));
  }

  /** The listing ends with the checkpoint hint, and with the notice of {@link AcceptedEdits}. */
  private static String digest(TableRoot table, long version, String salt) {
    MessageDigest digest = Sha256.start();
    digest.update((table.store().root() + salt).getBytes(UTF_8));
    String before =
        version == 0
            ? ""
            : CommitLog.of(table).pathOf(version - 1).substring(TableRoot.LOG.length() + 1);
    table.list(
        TableRoot.LOG,
        before,
        file -> {
          if (file.kind() != Entry.Kind.FOLDER && !file.name().startsWith(".")) {
            digest.update(
                ("/" + file.name() + "/" + file.size() + "/" + file.modified()).getBytes(UTF_8));
          }
          return true;
        });
    return Sha256.finish(digest);
  }
}
