package dev.tidelog.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.storage.Store;
import dev.tidelog.storage.StoreProvider;
import dev.tidelog.storage.Stores;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** Local stores that note each file that they publish or delete, once that is done. */
final class StoreJournal implements StoreProvider {
  private static final Set<String> WRITES = Set.of("createIfAbsent", "replace");

  private final List<Published> published = new CopyOnWriteArrayList<>();
  private final List<String> deleted = new CopyOnWriteArrayList<>();

  /** A file as it was when it appeared, with the files that its table then had in its root. */
  record Published(String path, String content, List<String> beside) {}

  List<Published> published() {
    return published;
  }

  List<String> deleted() {
    return deleted;
  }

  @Override
  public Store open(URI root) throws IOException {
    Store store = Stores.standard(Map.of()).open(root);
    return (Store)
        Proxy.newProxyInstance(
            Store.class.getClassLoader(),
            new Class<?>[] {Store.class},
            (proxy, method, arguments) -> {
              Object result;
              try {
                result = method.invoke(store, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
              if (WRITES.contains(method.getName())) {
                notePublished(Path.of(root), (String) arguments[0]);
              } else if (method.getName().equals("delete")) {
                deleted.add((String) arguments[0]);
              }
              return result;
            });
  }

  private void notePublished(Path root, String path) throws IOException {
    try (Stream<Path> files = Files.list(root)) {
      published.add(
          new Published(
              path,
              new String(Files.readAllBytes(root.resolve(path)), UTF_8),
              files.map(file -> file.getFileName().toString()).toList()));
    }
  }
}
