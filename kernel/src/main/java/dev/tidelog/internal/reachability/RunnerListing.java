package dev.tidelog.internal.reachability;

import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.storage.Entry;
import dev.tidelog.storage.Store;
import dev.tidelog.storage.StoreProvider;
import dev.tidelog.work.StoreTask;
import dev.tidelog.work.TaskRunner;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * Lists many folders of a table through a runner. A task returns once it has its share of one batch
 * of files, so the caller holds about a batch at a time however large the table is.
 */
final class RunnerListing {
  private static final int TASKS_AT_ONCE = 32;
  private static final int MAX_FOLDERS_PER_TASK = 1000;

  /** A folder's entries, or none of them if they are more than a task may return. */
  private record Listing(ArrayList<Entry> entries, boolean isTooLarge) implements Serializable {}

  /** Lists the first of some folders, and as many after it as its share has room for. */
  private record Task(URI table, ArrayList<String> folders, int share)
      implements StoreTask<ArrayList<Listing>> {
    @Override
    public ArrayList<Listing> run(StoreProvider stores) throws IOException {
      try (Store store = stores.open(table)) {
        TableRoot root = TableRoot.over(store);
        ArrayList<Listing> listings = new ArrayList<>();
        long seen = 0;
        while (listings.size() < folders.size() && seen < share) {
          ArrayList<Entry> entries = new ArrayList<>();
          root.list(
              folders.get(listings.size()),
              "",
              entry -> entries.add(entry) && entries.size() <= share);
          boolean isTooLarge = entries.size() > share;
          listings.add(new Listing(isTooLarge ? new ArrayList<>() : entries, isTooLarge));
          seen += entries.size();
        }
        return listings;
      }
    }
  }

  private RunnerListing() {}

  /**
   * Hands each folder's entries to a visitor, in no order of folders. Returns the folders that were
   * too large for that, which the caller can list without holding their entries.
   */
  static List<String> run(
      TableRoot root,
      TaskRunner runner,
      List<String> folders,
      BiConsumer<String, List<Entry>> visitor) {
    List<String> tooLarge = new ArrayList<>();
    Deque<String> waiting = new ArrayDeque<>(folders);
    while (!waiting.isEmpty()) {
      List<Task> tasks = take(root, waiting, runner.filesPerBatch());
      List<ArrayList<Listing>> results = runner.run(tasks, root.environment().stores());
      for (int task = 0; task < tasks.size(); task++) {
        List<String> asked = tasks.get(task).folders;
        List<Listing> listings = results.get(task);
        for (int i = 0; i < listings.size(); i++) {
          if (listings.get(i).isTooLarge) {
            tooLarge.add(asked.get(i));
          } else {
            visitor.accept(asked.get(i), listings.get(i).entries);
          }
        }
        waiting.addAll(asked.subList(listings.size(), asked.size()));
      }
    }
    return tooLarge;
  }

  private static List<Task> take(TableRoot root, Deque<String> waiting, int filesPerBatch) {
    int count = Math.min(TASKS_AT_ONCE, waiting.size());
    int each = Math.min(MAX_FOLDERS_PER_TASK, (waiting.size() + count - 1) / count);
    List<Task> tasks = new ArrayList<>();
    while (tasks.size() < count && !waiting.isEmpty()) {
      ArrayList<String> some = new ArrayList<>();
      while (some.size() < each && !waiting.isEmpty()) {
        some.add(waiting.remove());
      }
      tasks.add(new Task(root.store().root(), some, Math.max(1, filesPerBatch / count)));
    }
    return tasks;
  }
}
