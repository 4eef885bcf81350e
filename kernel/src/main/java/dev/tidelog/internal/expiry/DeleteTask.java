package dev.tidelog.internal.expiry;

import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.reachability.Garbage;
import dev.tidelog.storage.Store;
import dev.tidelog.storage.StoreProvider;
import dev.tidelog.work.StoreTask;
import java.io.IOException;
import java.net.URI;
import java.util.List;

/** A part of a vacuum's plan, which any process that reaches the table can carry out. */
public record DeleteTask(URI table, List<Garbage> files) implements StoreTask<DeletionTally> {
  @Override
  public DeletionTally run(StoreProvider stores) throws IOException {
    try (Store store = stores.open(table)) {
      return runOn(TableRoot.over(store));
    }
  }

  public DeletionTally runOn(TableRoot root) {
    DeletionTally tally = new DeletionTally();
    files.forEach(file -> tally.delete(root, file));
    return tally;
  }
}
