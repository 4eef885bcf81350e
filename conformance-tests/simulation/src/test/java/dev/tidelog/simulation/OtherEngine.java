package dev.tidelog.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonObject;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;

/**
 * A Delta writer that knows nothing of Tidelog. It records no hash or checksum, numbers its files
 * so that two forks use one name, writes to replicas, and cleans the log without regard for pins.
 */
final class OtherEngine {
  static final LocalDate FIRST_DAY = LocalDate.ofEpochDay(World.START / World.DAY);

  private static final String NAME = "other engine";

  private final Deployment deployment;
  private final World world;
  private long lastRow = SampleFiles.FIRST_ROW;

  OtherEngine(Deployment deployment) {
    this.deployment = deployment;
    this.world = deployment.world;
  }

  void create(Location site) {
    Map<String, String> properties = new TreeMap<>(deployment.definition().properties());
    properties.put(Curator.TIMESTAMPS, Boolean.toString(world.chance(0.3)));
    // As Spark leaves a table from which it has dropped a feature.
    boolean isProtected = world.isOneIn(5);
    if (isProtected) {
      properties.put(TableProperties.PROTECTED_BEFORE, "7");
      world.count(NAME + ": checkpoint protection");
    }
    String first = header("sales", properties, world.now());
    site.volume.put(
        LogName.commit(0),
        (isProtected
                ? first
                    .replace("[\"inCommit", "[\"checkpointProtection\",\"inCommit")
                    .replace(
                        "\"minWriterVersion\":2",
                        "\"minWriterVersion\":7,\"writerFeatures\":[\"checkpointProtection\"]")
                : first)
            .getBytes(UTF_8),
        deployment.outsideChange(NAME, "create", site));
  }

  void append(Location site) {
    Revision head = site.head();
    String path = batchPath(world.chance(0.8) ? FIRST_DAY : deployment.today(), head.number() + 1);
    if (!canCommitTo(site)
        || site.volume.has(path)
        || lastRow + 1 == SampleFiles.FIRST_ROW + SampleFiles.COUNT) {
      return;
    }
    Operation by =
        deployment.outsideChange(NAME, site.isReplica() ? "append to a replica" : "append", site);
    byte[] data = SampleFiles.bytesOf(++lastRow);
    if (deployment
        .otherThan(site)
        .head()
        .everNamed(path)
        .filter(file -> !Arrays.equals(file.bytes, data))
        .isPresent()) {
      world.count(NAME + ": one file name on both forks");
      deployment.catalog.rivalRows.add(lastRow);
      deployment
          .otherThan(site)
          .head()
          .everNamed(path)
          .ifPresent(rival -> deployment.catalog.rivalRows.addAll(rival.rows));
    }
    deployment
        .otherThan(site)
        .volume
        .file(path)
        .flatMap(file -> deployment.catalog.dataFile(file.bytes))
        .ifPresent(rival -> deployment.catalog.rivalRows.addAll(rival.rows));
    site.volume.put(path, data, by);
    commit(
        site,
        new Catalog.Request(Set.of(lastRow), parent -> List.of()),
        addAction(path, data.length, world.now()),
        by);
  }

  void delete(Location site) {
    if (canCommitTo(site) && !site.head().files.isEmpty()) {
      String path = world.oneOf(List.copyOf(site.head().files.keySet()));
      commit(
          site,
          new Catalog.Request(Set.of(), parent -> parent.rowsIn(path::equals)),
          line(
              "{'remove':{'path':'%s','deletionTimestamp':%d,'dataChange':true}}",
              path, world.now()),
          deployment.outsideChange(NAME, "delete", site));
    }
  }

  /** Deletes the log before the newest checkpoint whose commit has expired by its mtime. */
  void cleanUp(Location site) {
    long cutoff = world.now() - world.scenario().logRetention().toMillis();
    long hinted =
        site.volume
            .file(LogName.FOLDER + "_last_checkpoint")
            .map(hint -> Version.parse(new String(hint.bytes, UTF_8)).number("version"))
            .orElse(Long.MAX_VALUE);
    Optional<Long> first =
        site.checkpointVersions().headSet(hinted, true).descendingSet().stream()
            .filter(
                version ->
                    site.volume
                        .file(LogName.commit(version))
                        .filter(commit -> commit.modified < cutoff)
                        .isPresent())
            .findFirst();
    if (first.isPresent() && site.commits.firstKey() < first.get()) {
      Operation by = deployment.outsideChange(NAME, "log cleanup", site);
      site.volume
          .under(LogName.FOLDER)
          .headMap(LogName.checkpoint(first.get()))
          .keySet()
          .forEach(path -> site.volume.delete(path, by));
    }
  }

  /** Copies a table's log and data as a file copier does, which gives them new mtimes. */
  void copyFiles(Location from, Location to) {
    Operation by = deployment.outsideChange(NAME, "plain copy", to);
    for (String prefix : List.of("day=", LogName.FOLDER)) {
      from.volume.under(prefix).forEach((path, file) -> to.volume.put(path, file.bytes, by));
    }
  }

  static String batchPath(LocalDate day, long number) {
    return "day=" + day + "/batch-" + number + ".parquet";
  }

  /** Returns the actions of a table's first commit. */
  static String header(String id, Map<String, String> properties, long now) {
    boolean stamped = "true".equals(properties.get(Curator.TIMESTAMPS));
    String schema =
        line("{'type':'struct','fields':[{'name':'id','type':'long','nullable':true,'metadata':{}},"
                + "{'name':'day','type':'date','nullable':true,'metadata':{}}]}")
            .strip()
            .replace("\"", "\\\"");
    return commitInfo(now, stamped ? OptionalLong.of(now) : OptionalLong.empty())
        + line(
            "{'protocol':{'minReaderVersion':1,'minWriterVersion':%s}}",
            stamped ? "7,'writerFeatures':['inCommitTimestamp']" : "2")
        + line(
            "{'metaData':{'id':'%s','format':{'provider':'parquet','options':{}},'schemaString':'%s',"
                + "'partitionColumns':['day'],'configuration':%s,'createdTime':%d}}",
            id, schema, Json.text(JsonObject.ofTexts(properties)::writeTo), now);
  }

  static String addAction(String path, long size, long now) {
    return line(
        "{'add':{'path':'%s','partitionValues':{'day':'%s'},'size':%d,'modificationTime':%d,'dataChange':true}}",
        path, Writer.dayOf(path), size, now);
  }

  /** An engine commits only to a table that it can load. */
  private boolean canCommitTo(Location site) {
    return site.hasTable()
        && (!deployment.catalog.logWasDamaged
            || (site.commits.containsKey(site.head().number())
                && deployment.inspector.files(site.volume, Inspector.LATEST).isPresent()));
  }

  private void commit(Location site, Catalog.Request request, String action, Operation by) {
    Version head = site.head().version;
    OptionalLong stamp =
        head.requiresStamp()
            ? OptionalLong.of(Math.max(world.now(), head.stamp() + 1))
            : OptionalLong.empty();
    world.count(NAME + (stamp.isPresent() ? ": stamped commit" : ": unstamped commit"));
    deployment.catalog.request = request;
    site.volume.putIfAbsent(
        LogName.commit(head.number() + 1),
        (commitInfo(world.now(), stamp) + action).getBytes(UTF_8),
        by);
    deployment.catalog.request = Catalog.Request.NO_CHANGE;
  }

  private static String commitInfo(long now, OptionalLong stamp) {
    return line(
        "{'commitInfo':{%s'timestamp':%d,'operation':'WRITE','engineInfo':'other/1.0'}}",
        stamp.isPresent() ? "'inCommitTimestamp':" + stamp.getAsLong() + "," : "", now);
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static String line(String template, Object... values) {
    return String.format(Locale.ROOT, template, values).replace('\'', '"') + "\n";
  }
}
