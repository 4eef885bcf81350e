package dev.tidelog.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.storage.Entry;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** A catalog in memory, of tables in one folder, which can be told to fail. */
final class MemoryCatalog implements Catalog {
  /** What becomes of one request to ratify. */
  enum Fault {
    NONE,
    REQUEST_LOST,
    REPLY_LOST,
    REFUSED,
    /** The request waits, and takes effect just before the next one. */
    DELAYED,
    /** The request takes effect, and the reply is that to a second copy of it. */
    SENT_TWICE
  }

  static final int MAX_UNPUBLISHED = 10;

  private final Path folder;
  private final Map<String, Managed> named = new HashMap<>();
  private int reserved;
  volatile Supplier<Fault> faults = () -> Fault.NONE;
  volatile BooleanSupplier isDown = () -> false;

  MemoryCatalog(Path folder) {
    this.folder = folder;
  }

  @Override
  public boolean isName(String text) {
    return !text.contains("/");
  }

  @Override
  public synchronized Managed open(String name) {
    if (!named.containsKey(name)) {
      throw new TidelogException(ErrorCode.NOT_A_TABLE, "There is no " + name);
    }
    return named.get(name);
  }

  @Override
  public synchronized CatalogTable reserve(String name) {
    return new Managed(name, folder.resolve("table-" + reserved++));
  }

  final class Managed implements CatalogTable {
    private final String name;
    private final Path location;
    private final NavigableMap<Long, Entry> staged = new TreeMap<>();
    private long latest = -1;
    private Proposal delayed;

    Managed(String name, Path location) {
      this.name = name;
      this.location = location;
    }

    @Override
    public String location() {
      return location.toString();
    }

    @Override
    public boolean isManaged() {
      return true;
    }

    @Override
    public Map<String, String> requiredProperties() {
      return Map.of(
          "delta.feature.catalogManaged",
          "supported",
          "delta.checkpointPolicy",
          "v2",
          "io.unitycatalog.tableId",
          name);
    }

    @Override
    public synchronized Ratified ratified() {
      if (isDown.getAsBoolean()) {
        throw new TidelogException(ErrorCode.STORAGE_FAILURE, "The catalog is down.");
      }
      return new Ratified(latest, staged);
    }

    @Override
    public synchronized boolean ratify(Proposal proposal) {
      deliverDelayed();
      Fault fault = faults.get();
      switch (fault) {
        case NONE -> {
          return accept(proposal);
        }
        case SENT_TWICE -> {
          accept(proposal);
          return accept(proposal);
        }
        case REFUSED -> throw new TidelogException(ErrorCode.STORAGE_FAILURE, "Permission denied.");
        case REPLY_LOST -> accept(proposal);
        case DELAYED -> delayed = proposal;
        case REQUEST_LOST -> {}
      }
      throw new TidelogException(ErrorCode.OUTCOME_UNKNOWN, "No reply.");
    }

    synchronized void deliverDelayed() {
      if (delayed != null) {
        accept(delayed);
        delayed = null;
      }
    }

    private boolean accept(Proposal proposal) {
      if (proposal.version() != latest + 1 || staged.size() == MAX_UNPUBLISHED) {
        return false;
      }
      if (++latest == 0) {
        synchronized (MemoryCatalog.this) {
          named.put(name, this);
        }
      } else {
        staged.put(latest, proposal.file());
      }
      return true;
    }

    @Override
    public synchronized void published(long version) {
      staged
          .headMap(version, true)
          .forEach(
              (each, file) ->
                  assertThat(commitFile(location, each))
                      .hasSameBinaryContentAs(location.resolve(file.path())));
      staged.headMap(version, true).clear();
    }
  }

  static Path commitFile(Path table, long version) {
    return table.resolve("_delta_log/%020d.json".formatted(version));
  }
}
