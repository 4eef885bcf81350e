package dev.tidelog.crash;

import dev.tidelog.Replication;
import dev.tidelog.TableOptions;
import dev.tidelog.storage.Store;
import dev.tidelog.storage.StoreProvider;
import dev.tidelog.storage.Stores;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;

/** A process that is to be killed. It announces each change to a file, so that it dies near one. */
public final class Victim {
  static final String CHANGING = "changing";
  static final String FINISHED = "finished";
  private static final Set<String> CHANGES =
      Set.of("create", "createIfAbsent", "replace", "delete");
  private static final int MAX_ENTRIES = 1000;

  /** What the process does. */
  enum Role {
    WRITER,
    COPY,
    CLEANUP
  }

  private Victim() {}

  /** Takes the role, the table and its replica. */
  public static void main(String[] args) {
    StoreProvider real = Stores.standard(Map.of());
    TableOptions options = TableOptions.defaults().withStores(root -> announcing(real.open(root)));
    try (Journal journal = new Journal(args[1], options)) {
      switch (Role.valueOf(args[0])) {
        case WRITER ->
            LongStream.iterate(journal.lastEntry() + 1, entry -> entry + 1)
                .limit(MAX_ENTRIES)
                .forEach(entry -> System.out.println(journal.write(entry).line()));
        case COPY -> Replication.between(args[1], args[2], options).copy();
        case CLEANUP -> journal.deleteWhatHasExpired();
      }
    }
    System.out.println(FINISHED);
  }

  private static Store announcing(Store store) {
    return (Store)
        Proxy.newProxyInstance(
            Store.class.getClassLoader(),
            new Class<?>[] {Store.class},
            (proxy, method, arguments) -> {
              if (CHANGES.contains(method.getName())) {
                System.out.println(CHANGING);
              }
              try {
                return method.invoke(store, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
