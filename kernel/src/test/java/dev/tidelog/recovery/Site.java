package dev.tidelog.recovery;

import static dev.tidelog.filter.Filter.eq;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Changes;
import dev.tidelog.Maintenance;
import dev.tidelog.Records;
import dev.tidelog.Recovery;
import dev.tidelog.Replication;
import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.error.TidelogException;
import dev.tidelog.fixture.LogNames;
import dev.tidelog.fixture.ManualClock;
import dev.tidelog.fixture.RawLog;
import dev.tidelog.history.Commit;
import dev.tidelog.housekeeping.VacuumWindow;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.io.Sha256;
import dev.tidelog.schema.TableDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * A folder that holds a table, with the means to fill it, copy it plainly and see what a reader
 * sees.
 */
record Site(Path root, ManualClock clock) {
  record Visit(long id, String city) {}

  static Site at(Path root) {
    return new Site(root, new ManualClock(RawLog.T0));
  }

  Site sibling(String name) {
    return new Site(root.resolveSibling(name), clock);
  }

  TableOptions options() {
    return TableOptions.defaults().withClock(clock);
  }

  Table open() {
    return Table.open(root.toString(), options());
  }

  Recovery recovery() {
    return Recovery.at(root.toString(), options());
  }

  Replication to(Site replica) {
    return to(replica, options());
  }

  Replication to(Site replica, TableOptions options) {
    return Replication.between(root.toString(), replica.root.toString(), options);
  }

  /** Makes a partitioned table with a change feed and a checkpoint every third version. */
  Site create() {
    TableDefinition definition =
        TableDefinition.of(Records.schema(Visit.class))
            .partitionedBy("city")
            .withProperty("delta.checkpointInterval", "3")
            .withProperty("delta.enableChangeDataFeed", "true")
            .withProperty("delta.enableExpiredLogCleanup", "false");
    Table.create(root.toString(), definition, options()).close();
    return this;
  }

  /** Commits a version a minute after the last, for each id. */
  Site append(long... ids) {
    for (long id : ids) {
      change(
          table ->
              table.append(
                  List.of(
                      new Visit(id, id % 2 == 0 ? "Oslo" : "São 100%"),
                      new Visit(-id, id % 2 == 0 ? "Oslo" : "São 100%"))));
    }
    return this;
  }

  Site delete(long id) {
    return change(table -> table.delete(eq("id", id)));
  }

  Site change(Consumer<Table> work) {
    clock.set(clock.instant().plusSeconds(60));
    try (Table table = open()) {
      work.accept(table);
    }
    return this;
  }

  Site vacuum() {
    return change(table -> Maintenance.of(table).vacuum(VacuumWindow.forced(Duration.ZERO)));
  }

  RawLog log() {
    return new RawLog(root);
  }

  /** Copies the files as {@code cp -r} would, so that every modification time is new. */
  Site plainCopy(String name) throws IOException {
    Site copy = sibling(name);
    for (String path : paths()) {
      Files.createDirectories(copy.root.resolve(path).getParent());
      Files.copy(root.resolve(path), copy.root.resolve(path));
    }
    return copy;
  }

  List<String> paths() throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      return files
          .filter(Files::isRegularFile)
          .map(file -> root.relativize(file).toString())
          .sorted()
          .toList();
    }
  }

  /** Returns the hash of every file. */
  Map<String, String> contents() throws IOException {
    Map<String, String> hashes = new TreeMap<>();
    for (String path : paths()) {
      hashes.put(path, Sha256.of(Files.readAllBytes(root.resolve(path))));
    }
    return hashes;
  }

  /** Returns the data file that a version added. */
  Path addedBy(long version) throws IOException {
    Matcher add =
        Pattern.compile("\\{\"add\":\\{\"path\":\"([^\"]+)\"")
            .matcher(Files.readString(log().commitFile(version)));
    assertThat(add.find()).isTrue();
    return root.resolve(LogPaths.decode(add.group(1)));
  }

  /** Returns the ids of the latest version, without the negative twin of each. */
  List<Long> ids() {
    try (Table table = open();
        Stream<Visit> visits = table.latest().scan().as(Visit.class)) {
      return visits.map(Visit::id).filter(id -> id > 0).sorted().toList();
    }
  }

  /** Removes a version's commit and whatever was derived from it. */
  Site lose(long version) throws IOException {
    for (String path : paths()) {
      if (path.startsWith(LogNames.FOLDER + "/" + LogNames.prefix(version))) {
        Files.delete(root.resolve(path));
      }
    }
    return this;
  }

  /** Makes the newest commit look like another engine's, which gave its one file a plain name. */
  Site nameFile(long version, String name) throws IOException {
    Files.move(addedBy(version), root.resolve(name));
    edit(
        version,
        text ->
            text.replaceFirst("\"path\":\"[^\"]+\"", "\"path\":\"" + name + "\"")
                .replaceFirst("\"tags\":\\{[^}]*}", "\"tags\":{}"));
    return this;
  }

  void edit(long version, UnaryOperator<String> change) throws IOException {
    Path commit = log().commitFile(version);
    Files.writeString(commit, change.apply(Files.readString(commit)));
  }

  List<Instant> times() {
    try (Table table = open();
        Stream<Commit> history = table.history()) {
      return history.map(Commit::timestamp).toList();
    }
  }

  /** Returns a version's rows, or the code with which reading them fails. */
  String rowsAt(long version) {
    return seen(table -> sorted(table.atVersion(version).scan().rows()));
  }

  /**
   * Returns all that a reader gets of a version: its rows, its time, its properties and its
   * changes.
   */
  List<String> viewAt(long version) {
    return List.of(
        rowsAt(version),
        seen(
            table ->
                table.timeOf(version).timestamp() + " " + table.atVersion(version).properties()),
        seen(table -> sorted(Changes.of(table).fromVersion(version).toVersion(version).rows())));
  }

  private String seen(Function<Table, String> read) {
    try (Table table = open()) {
      return read.apply(table);
    } catch (TidelogException e) {
      return e.code().name();
    }
  }

  private static String sorted(Rows rows) {
    try (rows) {
      return StreamSupport.stream(rows.spliterator(), false)
          .map(Row::toString)
          .sorted()
          .toList()
          .toString();
    }
  }

  /** Returns the errors as "CODE@version". */
  static List<String> errors(List<Finding> findings) {
    return findings.stream()
        .filter(Finding::isError)
        .map(finding -> finding.code() + "@" + finding.version().orElse(-1))
        .toList();
  }
}
