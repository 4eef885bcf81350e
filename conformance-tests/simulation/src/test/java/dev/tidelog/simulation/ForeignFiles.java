package dev.tidelog.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Files that belong to neither site's table. No command may change or delete one. */
final class ForeignFiles {
  /** A folder that an operator names by mistake. */
  enum WrongFolder {
    PARQUET_FILES,
    TABLE_BENEATH,
    UNRELATED_TABLE
  }

  private static final long LONG_AGO = World.START - 400 * World.DAY;

  private final World world;
  private final Operation owner;
  private final Map<WrongFolder, Volume> folders = new TreeMap<>();

  ForeignFiles(World world) {
    this.world = world;
    this.owner = new Operation("owner", "put", world.now(), -1);
    for (WrongFolder kind : WrongFolder.values()) {
      Volume folder =
          new Volume(
              world,
              world.oneOf(List.of(StoreKind.values())),
              kind.name().toLowerCase(Locale.ROOT));
      folders.put(kind, folder);
    }
    addParquetFile(folders.get(WrongFolder.PARQUET_FILES));
    addTable(folders.get(WrongFolder.TABLE_BENEATH), "orders/");
    Volume unrelated = folders.get(WrongFolder.UNRELATED_TABLE);
    addTable(unrelated, "");
    // A commit or a manifest would change that table without touching any of its files.
    guard(unrelated, path -> LogName.of(path).isPresent() || path.equals("_tidelog/replica.json"));
  }

  Map<WrongFolder, Volume> folders() {
    return folders;
  }

  /** Adds a Parquet file that is older than any table of the run. */
  void addParquetFile(Volume volume) {
    String path = world.oneOf(List.of("budget.parquet", "2023/budget.parquet"));
    add(volume, path, SampleFiles.bytesOf(SampleFiles.FIRST_ROW), LONG_AGO);
  }

  /** Adds another table. It is new, so its age does not protect it. */
  void addTable(Volume volume, String folder) {
    String path = OtherEngine.batchPath(OtherEngine.FIRST_DAY, 1);
    byte[] data = SampleFiles.bytesOf(SampleFiles.FIRST_ROW);
    String commit =
        OtherEngine.header("unrelated", Map.of(), world.now())
            + OtherEngine.addAction(path, data.length, world.now());
    add(volume, folder + path, data, world.now());
    add(volume, folder + LogName.commit(0), commit.getBytes(UTF_8), world.now());
  }

  private void add(Volume volume, String path, byte[] bytes, long modified) {
    if (volume.putIfAbsent(path, bytes, owner)) {
      volume.file(path).orElseThrow().modified = modified;
      guard(volume, path::equals);
    }
  }

  private void guard(Volume volume, Predicate<String> guarded) {
    volume.observe(
        new Volume.Observer() {
          @Override
          public void written(String path, Volume.Blob file, Operation by) {
            forbid("wrote", path, by);
          }

          @Override
          public void deleted(String path, Volume.Blob file, Operation by) {
            forbid("deleted", path, by);
          }

          private void forbid(String change, String path, Operation by) {
            world.require(
                !guarded.test(path),
                Invariant.FOREIGN_FILES_ARE_UNTOUCHED,
                () -> by + " " + change + " " + volume.root() + path);
          }
        });
  }
}
