package dev.tidelog.storage;

import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;

/** A store under a {@link RequestLimit}. It also reports a remote store that does not answer. */
final class LimitedStore implements Store {
  private interface Call<T> {
    T run() throws IOException;
  }

  private interface Step {
    void run() throws IOException;

    default Call<Boolean> asCall() {
      return () -> {
        run();
        return true;
      };
    }
  }

  private final Store store;
  private final Semaphore turns;
  private final WaitNotices notices;

  LimitedStore(Store store, Semaphore turns) {
    this(store, turns, new WaitNotices(store.root()));
  }

  LimitedStore(Store store, Semaphore turns, WaitNotices notices) {
    this.store = store;
    this.turns = turns;
    this.notices = notices;
  }

  @Override
  public URI root() {
    return store.root();
  }

  @Override
  public Optional<Entry> stat(String path) throws IOException {
    return watched("look at", path, () -> store.stat(path));
  }

  @Override
  public Optional<Entry> statFile(String path) throws IOException {
    return watched("look at", path, () -> store.statFile(path));
  }

  @Override
  public byte[] read(String path, long offset, int length) throws IOException {
    return watched("read", path, () -> store.read(path, offset, length));
  }

  @Override
  public InputStream open(String path) throws IOException {
    return new FilterInputStream(watched("read", path, () -> store.open(path))) {
      @Override
      public int read(byte[] target, int offset, int length) throws IOException {
        return inTurn(() -> in.read(target, offset, length));
      }
    };
  }

  @Override
  public RangeReader openRanges(String path, long size) throws IOException {
    RangeReader reader = watched("read", path, () -> store.openRanges(path, size));
    return new RangeReader() {
      @Override
      public void readFully(long position, byte[] target, int offset, int length)
          throws IOException {
        watchedStep("read", path, () -> reader.readFully(position, target, offset, length));
      }

      @Override
      public void close() throws IOException {
        reader.close();
      }
    };
  }

  @Override
  public Stream<Entry> list(String folder, String after) throws IOException {
    return watched("list", folder, () -> store.list(folder, after));
  }

  @Override
  public boolean listsFromName() {
    return store.listsFromName();
  }

  @Override
  public void requireWritable() throws IOException {
    stepInTurn(store::requireWritable);
  }

  @Override
  public boolean createIfAbsent(String path, Content content) throws IOException {
    return inTurn(() -> store.createIfAbsent(path, outOfTurn(content)));
  }

  @Override
  public void replace(String path, Content content) throws IOException {
    stepInTurn(() -> store.replace(path, outOfTurn(content)));
  }

  @Override
  public OutputStream create(String path) throws IOException {
    return new FilterOutputStream(inTurn(() -> store.create(path))) {
      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        stepInTurn(() -> out.write(bytes, offset, length));
      }

      @Override
      public void close() throws IOException {
        stepInTurn(out::close);
      }
    };
  }

  @Override
  public void sync(String path) throws IOException {
    watchedStep("look at", path, () -> store.sync(path));
  }

  @Override
  public boolean delete(String path) throws IOException {
    return watched("delete", path, () -> store.delete(path));
  }

  @Override
  public boolean deleteFile(String path) throws IOException {
    return watched("delete", path, () -> store.deleteFile(path));
  }

  @Override
  public boolean setModified(String path, Instant time) throws IOException {
    return inTurn(() -> store.setModified(path, time));
  }

  @Override
  public void close() throws IOException {
    store.close();
  }

  @Override
  public String toString() {
    return store.toString();
  }

  /** Making the content may need requests of its own, as when it is read from another store. */
  private Content outOfTurn(Content content) {
    return out -> {
      turns.release();
      try {
        content.writeTo(out);
      } finally {
        turns.acquireUninterruptibly();
      }
    };
  }

  /** An interrupt stays set for the store to act on, since a stream must be closed even then. */
  private <T> T inTurn(Call<T> call) throws IOException {
    turns.acquireUninterruptibly();
    try {
      return call.run();
    } finally {
      turns.release();
    }
  }

  private void stepInTurn(Step step) throws IOException {
    inTurn(step.asCall());
  }

  private void watchedStep(String verb, String path, Step step) throws IOException {
    watched(verb, path, step.asCall());
  }

  /** Makes a call that a healthy store answers at once. */
  private <T> T watched(String verb, String path, Call<T> call) throws IOException {
    return inTurn(
        () -> {
          Runnable answered = notices.await(verb, path);
          try {
            return call.run();
          } finally {
            answered.run();
          }
        });
  }
}
