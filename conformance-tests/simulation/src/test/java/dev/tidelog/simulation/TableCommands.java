package dev.tidelog.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.Maintenance;
import dev.tidelog.Recovery;
import dev.tidelog.Retention;
import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.Write;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.filter.Filter;
import dev.tidelog.housekeeping.VacuumWindow;
import dev.tidelog.retention.Granularity;
import dev.tidelog.retention.RetentionPolicy;
import dev.tidelog.schema.TableDefinition;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;

/** The commands that write to one table or keep house in it, often through a long-lived handle. */
final class TableCommands {
  private static final int DAYS_KEPT = 3;
  private static final RetentionPolicy POLICY = RetentionPolicy.keep(DAYS_KEPT, Granularity.DAY);

  private final Deployment deployment;
  private final World world;
  private final CommandRunner runner;

  /** A service's handles. They stay open whatever becomes of their table, until a crash. */
  private final Map<Location, Table> handles = new HashMap<>();

  TableCommands(Deployment deployment, CommandRunner runner) {
    this.deployment = deployment;
    this.world = deployment.world;
    this.runner = runner;
  }

  /** Creates a table, empty or with a first row, as the first append to a folder does. */
  CommandRunner.Result<?> create(Volume folder) {
    String uri = folder.root().toString();
    TableDefinition definition = deployment.definition();
    TableOptions options = deployment.machine.options();
    if (world.chance(0.3)) {
      return runner.run(
          "create",
          uri,
          CommandRunner.Effect.TRANSFERS,
          () -> {
            Table.create(uri, definition, options).close();
            return uri;
          });
    }
    Rows rows = newRow();
    return runner.run(
        "first append",
        uri,
        CommandRunner.Effect.TRANSFERS,
        () -> Write.toNewTable(uri, definition, options).append(rows));
  }

  void append(Location site) {
    Rows rows = newRow();
    Set<Long> added = deployment.catalog.request.adds();
    CommandRunner.Result<?> result = run("append", site, table -> table.write().append(rows));
    world.require(
        result.value().isEmpty()
            || deployment.catalog.gapWasFilled
            || site.head().rows().containsAll(added),
        Invariant.NO_ROW_IS_LOST,
        () -> result + " was acknowledged, but " + site + " is at " + site.head());
  }

  /** Appends to the primary through a new handle, which must work. */
  void appendAfresh() {
    handles.clear();
    Rows rows = newRow();
    runner.requireDone(run("append", deployment.primary, table -> table.write().append(rows)));
  }

  void delete(Location site) {
    if (!site.head().files.isEmpty()) {
      long row = world.oneOf(site.head().rows().isEmpty() ? List.of(0L) : site.head().rows());
      allowDropping(parent -> List.of(row));
      run("delete", site, table -> table.delete(Filter.eq("id", row)));
    }
  }

  void compact(Location site) {
    run("compact", site, table -> table.write().compact());
  }

  void checkpoint(Location site) {
    run("checkpoint", site, Table::checkpoint);
  }

  void cleanUp(Location site) {
    run("cleanup", site, table -> Maintenance.of(table).cleanup());
  }

  void vacuum(Location site) {
    VacuumWindow window =
        world.chance(0.2) ? VacuumWindow.forced(Duration.ZERO) : VacuumWindow.ofTable();
    run("vacuum", site, table -> Maintenance.of(table).vacuum(window));
  }

  void maintain(Location site) {
    allowDroppingExpired();
    run("maintain", site, table -> Maintenance.of(table).maintain());
  }

  /** Maintains whatever table is in a folder that is not a site. */
  void maintain(Volume folder) {
    String uri = folder.root().toString();
    runner.run(
        "maintain",
        uri,
        CommandRunner.Effect.WRITES,
        () -> {
          try (Table table = Table.open(uri, deployment.machine.options())) {
            return Maintenance.of(table).maintain();
          }
        });
  }

  void retain(Location site) {
    if (world.chance(0.3)) {
      run("set policy", site, table -> Retention.of(table).set(POLICY));
    } else {
      allowDroppingExpired();
      run("retain", site, table -> Retention.of(table).run(POLICY));
    }
  }

  void pinOrUnpin(Location site) {
    if (site.head().pinnedVersions().isEmpty()) {
      long version = someVersion(site);
      run("pin", site, table -> Maintenance.of(table).pin("audit", table.atVersion(version)));
    } else {
      run("unpin", site, table -> Maintenance.of(table).unpin("audit"));
    }
  }

  void restore(Location site) {
    long version = someVersion(site);
    allowDropping(
        parent -> {
          List<Long> kept = parent.at(version).rows();
          return parent.rows().stream().filter(row -> !kept.contains(row)).toList();
        });
    run("restore", site, table -> table.write().restore(table.atVersion(version)));
  }

  void adopt(Location site) {
    Recovery recovery = Recovery.at(site.uri(), deployment.machine.options());
    switch (world.random().nextInt(4)) {
      case 0 -> commit("undo adoption", site.name, site, recovery::undoAdoption);
      case 1 -> commit("seal times", site.name, site, recovery::sealTimes);
      default -> commit("adopt", site.name, site, recovery::adopt);
    }
  }

  private long someVersion(Location site) {
    return Math.max(0, site.head().number() - world.random().nextInt(4));
  }

  private Rows newRow() {
    long row = deployment.newRow();
    deployment.catalog.request = new Catalog.Request(Set.of(row), parent -> List.of());
    return Rows.of(Curator.SCHEMA, List.of(Row.of(Curator.SCHEMA, row, deployment.today())));
  }

  private void allowDroppingExpired() {
    allowDropping(
        parent ->
            parent.rowsIn(
                path -> Writer.dayOf(path).isBefore(deployment.today().minusDays(DAYS_KEPT))));
  }

  private void allowDropping(Function<Revision, List<Long>> rows) {
    deployment.catalog.request = new Catalog.Request(Set.of(), rows);
  }

  private CommandRunner.Result<?> run(String name, Location site, Function<Table, ?> work) {
    boolean keepsHandle = world.chance(name.equals("append") ? 0.7 : 0.3);
    boolean warm = keepsHandle && handles.containsKey(site);
    if (warm && site.isReplica()) {
      world.count("slip: open handle on a replica");
    }
    CommandRunner.Result<?> result =
        commit(
            name,
            site + (warm ? " through an open handle" : ""),
            site,
            () -> {
              if (keepsHandle) {
                return work.apply(handles.computeIfAbsent(site, this::open));
              }
              try (Table table = open(site)) {
                return work.apply(table);
              }
            });
    if (keepsHandle
        && (deployment.machine.isDead() || (result.wasRefused() && world.chance(0.5)))) {
      handles.remove(site);
    }
    return result;
  }

  private CommandRunner.Result<?> commit(
      String name, String arguments, Location site, Supplier<?> command) {
    boolean wasReplica = site.isReplica();
    Revision before = site.head();
    Set<String> stored = Set.copyOf(site.volume.under("day=").keySet());
    CommandRunner.Result<?> result =
        runner.run(name, arguments, CommandRunner.Effect.WRITES, command);
    world.require(
        !wasReplica || site.head() == before,
        Invariant.ROLES_ARE_RESPECTED,
        () -> result.operation() + " committed " + site.head() + " to a replica");
    if (world.isOneIn(7)
        && result.value().isPresent()
        && !result.operation().metFault
        && !wasReplica
        && deployment.catalog.damages == 0) {
      requireCurrentManifests(site, before, stored);
    }
    return result;
  }

  /** The other engine keeps no manifests, so only what this command changed must show in them. */
  private void requireCurrentManifests(Location site, Revision before, Set<String> stored) {
    Set<String> listed = new TreeSet<>();
    site.volume
        .under("_symlink_format_manifest/")
        .forEach(
            (path, file) ->
                new String(file.bytes, UTF_8)
                    .lines()
                    .filter(line -> path.endsWith("/manifest"))
                    .forEach(line -> listed.add(line.substring(line.indexOf("day=")))));
    Set<String> live = site.head().files.keySet();
    Set<String> changed = new TreeSet<>(live);
    changed.addAll(stored);
    changed.removeIf(
        path ->
            live.contains(path) == before.files.containsKey(path)
                && (live.contains(path) || site.volume.has(path)));
    world.count("operator: manifests judged");
    world.require(
        changed.stream().allMatch(path -> listed.contains(path) == live.contains(path)),
        Invariant.MANIFESTS_ARE_CURRENT,
        () -> site + " lists " + listed + " for the files " + live);
  }

  private Table open(Location site) {
    return Table.open(site.uri(), deployment.machine.options());
  }
}
