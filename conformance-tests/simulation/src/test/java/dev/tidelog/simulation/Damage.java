package dev.tidelog.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What a failing disk or a careless hand does to a site's files. */
enum Damage {
  LOST_FILE,
  ZEROED_FILE,
  TRUNCATED_FILE,
  LOST_COMMIT,
  TORN_COMMIT,
  /** The commit's operation is renamed, which changes no row. */
  EDITED_COMMIT,
  /** An add action is taken out of the commit. */
  COMMIT_WITHOUT_ITS_ADD,
  /** The newest commit goes, with its checksum file and checkpoint. */
  LOST_NEWEST_COMMIT,
  LOST_LOG;

  /** Does the damage, and tells whether the site had anything that it could be done to. */
  boolean strike(Deployment deployment, Location site) {
    List<String> targets = targets(site);
    if (targets.isEmpty()) {
      return false;
    }
    String path = deployment.world.oneOf(targets);
    strike(deployment, site, path);
    Location other = deployment.otherThan(site);
    if (hitsDataFile() && targets(other).contains(path) && deployment.world.chance(0.3)) {
      deployment.world.count("damage: one file at both sites");
      strike(deployment, other, path);
    }
    return true;
  }

  private void strike(Deployment deployment, Location site, String path) {
    Operation by = deployment.outsideChange("damage", name(), site);
    deployment.world.note("damage", "HITS", path);
    deployment.world.count(
        "damage: at the " + (site == deployment.primary ? "primary" : "standby"));
    deployment.catalog.damages++;
    if (hitsDataFile()) {
      harmDataFile(site, path, by);
    } else {
      deployment.catalog.logWasDamaged = true;
      Set<Long> before = new HashSet<>(site.commits.keySet());
      harmLog(deployment.catalog, site, path, by);
      before.removeAll(site.commits.keySet());
      site.lost.addAll(before);
    }
  }

  boolean isEdit() {
    return this == EDITED_COMMIT || this == COMMIT_WITHOUT_ITS_ADD;
  }

  private boolean hitsDataFile() {
    return this == LOST_FILE || this == ZEROED_FILE || this == TRUNCATED_FILE;
  }

  private List<String> targets(Location site) {
    if (hitsDataFile()) {
      return site.volume.under("day=").keySet().stream()
          .filter(
              path ->
                  site.head()
                      .everNamed(path)
                      .filter(file -> file.isIntactAt(site.volume, path))
                      .isPresent())
          .toList();
    }
    return site.commits.values().stream()
        .filter(commit -> commit.condition() == Catalog.Condition.GOOD)
        .map(Catalog.LogEntry::revision)
        .filter(
            revision ->
                switch (this) {
                  case LOST_COMMIT -> revision.number() < site.newestNumber();
                  case LOST_NEWEST_COMMIT -> revision.number() == site.newestNumber();
                  case COMMIT_WITHOUT_ITS_ADD -> !revision.version.added().isEmpty();
                  default -> true;
                })
        .map(revision -> LogName.commit(revision.number()))
        .toList();
  }

  private void harmDataFile(Location site, String path, Operation by) {
    RowFile file = site.head().everNamed(path).orElseThrow();
    file.wasDamaged = true;
    switch (this) {
      case ZEROED_FILE -> rot(site, path, new byte[file.bytes.length], by);
      case TRUNCATED_FILE -> rot(site, path, Arrays.copyOf(file.bytes, file.bytes.length / 2), by);
      default -> site.volume.delete(path, by);
    }
  }

  private void harmLog(Catalog catalog, Location site, String path, Operation by) {
    Revision revision = site.revisionAt(LogName.of(path).orElseThrow().version()).orElseThrow();
    String text = new String(revision.version.commit().bytes, UTF_8);
    switch (this) {
      case LOST_COMMIT -> site.volume.delete(path, by);
      case LOST_NEWEST_COMMIT -> deleteAll(site, path.substring(0, path.indexOf('.')), by);
      case LOST_LOG -> deleteAll(site, LogName.FOLDER, by);
      case TORN_COMMIT -> {
        byte[] torn = text.substring(0, text.length() - 10).getBytes(UTF_8);
        catalog.addLogFile(path, torn, revision, Catalog.Condition.TORN);
        rot(site, path, torn, by);
      }
      default -> {
        byte[] edited = edit(text).getBytes(UTF_8);
        if (this == COMMIT_WITHOUT_ITS_ADD) {
          catalog.editedAway.addAll(revision.rowsIn(revision.version.added()::contains));
        }

        catalog.addLogFile(path, edited, revision, Catalog.Condition.EDITED);
        site.volume.put(path, edited, by);
      }
    }
  }

  private String edit(String commit) {
    return this == EDITED_COMMIT
        ? commit.replace("\"operation\":\"", "\"operation\":\"EDITED ")
        : commit.replaceAll("(?m)^\\{\"add\".*\n", "");
  }

  /** Changes a file's content and leaves its mtime, as a failing disk does. */
  private static void rot(Location site, String path, byte[] bytes, Operation by) {
    long modified = site.volume.file(path).orElseThrow().modified;
    site.volume.put(path, bytes, by);
    site.volume.file(path).orElseThrow().modified = modified;
  }

  private static void deleteAll(Location site, String prefix, Operation by) {
    site.volume.under(prefix).keySet().forEach(path -> site.volume.delete(path, by));
  }
}
