package dev.tidelog.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** A listing that asks its server for a page only when the last one is used up. */
abstract class PagedListing extends Spliterators.AbstractSpliterator<Entry> {
  private final Queue<Entry> ready = new ArrayDeque<>();
  private boolean more = true;

  PagedListing() {
    super(Long.MAX_VALUE, ORDERED | NONNULL);
  }

  /** Adds the next entries in order, perhaps none, and tells whether another page follows. */
  abstract boolean fetch(Queue<Entry> ready) throws IOException;

  /** Fetches the first page, so that a store that cannot be reached fails here and not later. */
  final Stream<Entry> stream() throws IOException {
    more = fetch(ready);
    return StreamSupport.stream(this, false);
  }

  @Override
  public final boolean tryAdvance(Consumer<? super Entry> action) {
    try {
      while (ready.isEmpty() && more) {
        more = fetch(ready);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (ready.isEmpty()) {
      return false;
    }
    action.accept(ready.remove());
    return true;
  }
}
