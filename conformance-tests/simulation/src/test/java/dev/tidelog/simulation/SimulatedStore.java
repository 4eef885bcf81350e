package dev.tidelog.simulation;

import dev.tidelog.storage.Content;
import dev.tidelog.storage.Entry;
import dev.tidelog.storage.RangeReader;
import dev.tidelog.storage.Store;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** One machine's access to a volume. It does everything that the store contract allows. */
final class SimulatedStore implements Store {
  private final World world;
  private final Machine machine;
  private final Volume volume;

  SimulatedStore(World world, Machine machine, Volume volume) {
    this.world = world;
    this.machine = machine;
    this.volume = volume;
  }

  @Override
  public URI root() {
    return volume.root();
  }

  @Override
  public Optional<Entry> stat(String path) throws IOException {
    call("stat", path);
    return volume.entry(path);
  }

  @Override
  public byte[] read(String path, long offset, int length) throws IOException {
    call("read", path);
    byte[] bytes = bytes(path);
    return Arrays.copyOfRange(
        bytes, (int) Math.min(offset, bytes.length), (int) Math.min(offset + length, bytes.length));
  }

  @Override
  public InputStream open(String path) throws IOException {
    call("open", path);
    return new ByteArrayInputStream(bytes(path));
  }

  @Override
  public RangeReader openRanges(String path, long size) throws IOException {
    call("openRanges", path);
    byte[] opened = isBucket() ? new byte[0] : bytes(path);
    return new RangeReader() {
      @Override
      public void readFully(long position, byte[] target, int offset, int length)
          throws IOException {
        call("readRange", path);
        byte[] bytes = isBucket() ? bytes(path) : opened;
        if (position + length > bytes.length) {
          throw new EOFException(path);
        }
        System.arraycopy(bytes, (int) position, target, offset, length);
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public Stream<Entry> list(String folder, String after) throws IOException {
    return isBucket() ? listInPages(folder, after) : listFolder(folder, after);
  }

  @Override
  public boolean listsFromName() {
    return isBucket();
  }

  @Override
  public void requireWritable() throws IOException {
    call("requireWritable", "");
  }

  @Override
  public boolean createIfAbsent(String path, Content content) throws IOException {
    byte[] bytes = send(path, content);
    Operation by = machine.operation();
    LogName.of(path)
        .filter(LogName::isCommit)
        .ifPresent(name -> by.oldestTried = Math.min(by.oldestTried, name.version()));
    boolean created = change("createIfAbsent", path, () -> volume.putIfAbsent(path, bytes, by));
    if (created && isBucket() && fails()) {
      // The client lost the reply and tried again, and met its own file.
      machine.note("ANSWERS", machine.suffer("repeated request").getMessage());
      return false;
    }
    return created;
  }

  @Override
  public void replace(String path, Content content) throws IOException {
    byte[] bytes = send(path, content);
    Operation by = machine.operation();
    change(
        "replace",
        path,
        () -> {
          volume.put(path, bytes, by);
          return true;
        });
  }

  @Override
  public OutputStream create(String path) throws IOException {
    call("create", path);
    return new ByteArrayOutputStream() {
      private boolean closed;

      @Override
      public void close() throws IOException {
        if (closed) {
          return;
        }
        closed = true;
        if (!isBucket() && !machine.isDead()) {
          volume.put(path, Arrays.copyOf(buf, count / 2), machine.operation());
        }
        machine.request("finish", path);
        if (volume.isFull() || fails()) {
          throw machine.suffer("partial write");
        }
        volume.put(path, toByteArray(), machine.operation());
      }
    };
  }

  @Override
  public void sync(String path) throws IOException {
    call("sync", path);
    if (!isBucket() && !volume.has(path)) {
      throw new NoSuchFileException(path);
    }
  }

  @Override
  public boolean delete(String path) throws IOException {
    machine.mayStall();
    call("delete", path);
    if (!volume.has(path) && volume.entry(path).isPresent()) {
      throw new DirectoryNotEmptyException(path);
    }
    return reply(volume.delete(path, machine.operation()));
  }

  @Override
  public boolean setModified(String path, Instant time) throws IOException {
    if (isBucket()) {
      return false;
    }
    call("setModified", path);
    volume.file(path).orElseThrow(() -> new NoSuchFileException(path)).modified =
        time.toEpochMilli();
    return reply(true);
  }

  @Override
  public void close() {}

  /** Takes the content, as a store does into a temporary file or an upload. */
  private byte[] send(String path, Content content) throws IOException {
    if (machine.isDead()) {
      throw new Crash();
    }
    if (world.strikes(Scenario.Trait.FULL_DISK, 0.01)) {
      volume.fillFor(world.random().nextInt(World.RUSH));
    }
    if (volume.isFull() && world.chance(0.5)) {
      throw machine.suffer("no space");
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    content.writeTo(bytes);
    machine.note("sent", path);
    return bytes.toByteArray();
  }

  private boolean change(String call, String path, Supplier<Boolean> effect) throws IOException {
    machine.mayStall();
    machine.request(call, path);
    if (volume.isFull()) {
      throw machine.suffer("no space");
    }
    if (fails()) {
      throw machine.suffer("failed write");
    }
    if (isBucket() && failsToReply()) {
      world
          .scheduler()
          .after(
              world.chance(0.8) ? world.random().nextInt(2 * World.RUSH) : world.untilRush(3),
              () -> machine.note("LANDS", path + " " + effect.get()));
      throw machine.suffer("delayed write");
    }
    return reply(effect.get());
  }

  private boolean reply(boolean answer) throws IOException {
    machine.mayCrash();
    if (failsToReply()) {
      throw machine.suffer("lost reply");
    }
    return answer;
  }

  private void call(String call, String path) throws IOException {
    machine.request(call, path);
    if (fails()) {
      throw machine.suffer("failed call");
    }
  }

  private boolean fails() {
    return world.strikes(Scenario.Trait.FAILED_CALLS, world.scenario().faultRate() / 2);
  }

  private boolean failsToReply() {
    return world.strikes(Scenario.Trait.FAILED_CALLS, world.scenario().faultRate() * 3);
  }

  /** A name that comes or goes while a folder is read may be reported or not. */
  private Stream<Entry> listFolder(String folder, String after) throws IOException {
    call("list", folder + "/" + after);
    NavigableSet<String> paths = volume.children(folder, after);
    call("listed", folder);
    for (String path : volume.children(folder, after)) {
      if (!paths.contains(path) && world.chance(0.5)) {
        paths.add(path);
      }
    }
    return paths.stream().flatMap(path -> volume.entry(path).stream());
  }

  private Stream<Entry> listInPages(String folder, String after) {
    int size = world.scenario().pageSize();
    return StreamSupport.stream(
        new Spliterators.AbstractSpliterator<Entry>(Long.MAX_VALUE, Spliterator.ORDERED) {
          private final Deque<Entry> page = new ArrayDeque<>();
          private String last = after;
          private boolean more = true;

          @Override
          public boolean tryAdvance(Consumer<? super Entry> visitor) {
            if (page.isEmpty() && more) {
              try {
                call("list", folder + "/" + last);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
              NavigableSet<String> rest = volume.children(folder, last);
              rest.stream().limit(size).forEach(path -> page.add(volume.entry(path).orElseThrow()));
              more = rest.size() > size;
            }
            if (page.isEmpty()) {
              return false;
            }
            last = page.element().name();
            visitor.accept(page.remove());
            return true;
          }
        },
        false);
  }

  private byte[] bytes(String path) throws NoSuchFileException {
    Optional<Volume.Blob> file = volume.file(path);
    if (file.isEmpty()) {
      throw new Missing(path);
    }
    return file.get().bytes;
  }

  private boolean isBucket() {
    return volume.kind() == StoreKind.BUCKET;
  }

  /** Probing for the next commit throws this all the time, so it does without a stack trace. */
  private static final class Missing extends NoSuchFileException {
    private static final long serialVersionUID = 1;

    Missing(String path) {
      super(path);
    }

    @Override
    public synchronized Throwable fillInStackTrace() {
      return this;
    }
  }
}
