package dev.tidelog.work;

import dev.tidelog.storage.StoreProvider;
import java.io.IOException;
import java.io.Serializable;

/**
 * A piece of file work, such as copying or deleting a few files. It carries all that it needs but
 * the stores, so it can run in another process, and running it twice does no harm.
 *
 * @param <R> what it found or did
 */
public interface StoreTask<R extends Serializable> extends Serializable {
  /** Does the work on the stores of the process in which it runs. */
  R run(StoreProvider stores) throws IOException;
}
