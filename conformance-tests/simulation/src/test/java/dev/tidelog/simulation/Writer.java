package dev.tidelog.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.DataFile;
import dev.tidelog.Transaction;
import dev.tidelog.data.Row;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.filter.Filter;
import dev.tidelog.history.Commit;
import dev.tidelog.internal.io.Sha256;
import dev.tidelog.storage.Store;
import java.io.IOException;
import java.io.OutputStream;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Appends, overwrites and compacts, and holds what it is told against the ledger. */
final class Writer extends Actor {
  private static final String APPLICATION = "stream";

  Writer(Site site, String name) {
    super(site, name);
  }

  @Override
  void act() {
    switch (world.random().nextInt(12)) {
      case 0, 1 -> appendOnce();
      case 2, 3 -> overwrite();
      case 4 -> compact();
      case 5 -> attempt("checkpoint", unused -> table().checkpoint(), code -> false);
      case 6 -> appendRow();
      default -> append();
    }
  }

  @Override
  void finish() {
    attempt("refresh", unused -> table().latest(), code -> false);
    append();
    Operation last = machine.operation();
    world.require(last.versions.size() == 1, Invariant.WORK_GETS_DONE, () -> last + " failed");
  }

  private void append() {
    commit("append", unused -> Optional.of(table().appendFiles(List.of(write(someDay())))));
  }

  /** Goes through the row API, which deletes its files again if it believes that it failed. */
  private void appendRow() {
    Row row = Row.of(Curator.SCHEMA, 1L, someDay());
    commit("appendRow", unused -> Optional.of(table().append(Set.of(row))));
  }

  /** Writes the application's next batch or repeats its last, as another writer may be doing. */
  private void appendOnce() {
    long batch = lastBatch(ledger.head()) + (world.chance(0.8) ? 1 : 0);
    commit(
        "appendOnce " + batch,
        operation -> {
          operation.premise =
              previous ->
                  !previous.applications().containsKey(APPLICATION) || lastBatch(previous) < batch;
          Optional<Commit> commit =
              table().transaction().application(APPLICATION, batch).add(write(someDay())).commit();
          world.require(
              lastBatch(ledger.head()) >= batch,
              Invariant.NO_ACKNOWLEDGED_COMMIT_IS_LOST,
              () -> operation + " was skipped, but is not in the table");
          return commit;
        });
  }

  private void overwrite() {
    LocalDate day = someDay();
    commit(
        "overwrite " + day,
        operation -> {
          Transaction transaction = table().transaction();
          List<DataFile> old = transaction.read(Filter.eq("day", day));
          Set<String> read = old.stream().map(DataFile::path).collect(Collectors.toSet());
          operation.premise =
              previous ->
                  previous.files().stream()
                      .filter(path -> dayOf(path).equals(day))
                      .collect(Collectors.toSet())
                      .equals(read);
          old.forEach(transaction::remove);
          return transaction.add(write(day)).commit();
        });
  }

  private void compact() {
    LocalDate day = someDay();
    commit(
        "compact " + day,
        unused -> {
          Transaction transaction = table().transaction().rearrangesOnly().operation("OPTIMIZE");
          List<DataFile> small = transaction.read(Filter.eq("day", day));
          small.forEach(transaction::remove);
          return small.isEmpty() ? Optional.empty() : transaction.add(write(day)).commit();
        });
  }

  /** Writes a data file as an engine would. Nothing decodes it, so its name serves as content. */
  private DataFile write(LocalDate day) {
    String path = "day=" + day + "/" + Integer.toHexString(world.random().nextInt()) + ".parquet";
    byte[] bytes = path.getBytes(UTF_8);
    try (Store store = machine.open(site.source().root());
        OutputStream out = store.create(path)) {
      out.write(bytes);
    } catch (IOException e) {
      throw new TidelogException(
          ErrorCode.STORAGE_FAILURE, "The engine could not write " + path, e);
    }
    return DataFile.of(path, bytes.length, Map.of("day", day.toString()), Sha256.of(bytes))
        .withStatistics("{\"numRecords\":1}");
  }

  private LocalDate someDay() {
    return LocalDate.ofEpochDay(world.now() / World.DAY - world.random().nextInt(2));
  }

  static LocalDate dayOf(String path) {
    return LocalDate.parse(path.substring(path.indexOf('=') + 1, path.indexOf('/')));
  }

  private static long lastBatch(Version version) {
    return version.applications().getOrDefault(APPLICATION, 0L);
  }
}
