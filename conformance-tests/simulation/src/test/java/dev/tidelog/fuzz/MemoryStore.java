package dev.tidelog.fuzz;

import dev.tidelog.SimulatedOptions;
import dev.tidelog.Table;
import dev.tidelog.internal.io.Environment;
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
import java.net.URI;
import java.nio.file.NoSuchFileException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A few files in memory. */
record MemoryStore(URI root, NavigableMap<String, byte[]> files) implements Store {
  static final URI ROOT = URI.create("memory://fuzz/table/");

  /** Returns a world in which every location holds its own copy of these files. */
  static Environment holding(Map<String, byte[]> files) {
    return over(() -> new TreeMap<>(files), 0);
  }

  /**
   * Returns a world with no other thread, in which each location keeps its files in such a map.
   * Worlds with one seed draw the same names.
   */
  static Environment over(Supplier<NavigableMap<String, byte[]>> files, long seed) {
    return new Environment(
        root -> new MemoryStore(root, files.get()),
        Clock.fixed(Instant.EPOCH, ZoneOffset.UTC),
        new SplittableRandom(seed),
        duration -> {},
        Runnable::run,
        Runnable::run,
        Map.of());
  }

  static Table open(Map<String, byte[]> files) {
    return Table.open(ROOT.toString(), SimulatedOptions.of(holding(files)));
  }

  @Override
  public Optional<Entry> stat(String path) {
    return Optional.ofNullable(files.get(path))
        .map(bytes -> new Entry(path, Entry.Kind.FILE, bytes.length, Instant.EPOCH));
  }

  @Override
  public byte[] read(String path, long offset, int length) throws IOException {
    byte[] bytes = bytes(path);
    return Arrays.copyOfRange(
        bytes, (int) Math.min(offset, bytes.length), (int) Math.min(offset + length, bytes.length));
  }

  @Override
  public InputStream open(String path) throws IOException {
    return new ByteArrayInputStream(bytes(path));
  }

  @Override
  public RangeReader openRanges(String path, long size) throws IOException {
    return rangesOf(bytes(path));
  }

  static RangeReader rangesOf(byte[] bytes) {
    return new RangeReader() {
      @Override
      public void readFully(long position, byte[] target, int offset, int length)
          throws IOException {
        if (position + length > bytes.length) {
          throw new EOFException();
        }
        System.arraycopy(bytes, (int) position, target, offset, length);
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public Stream<Entry> list(String folder, String after) {
    return List.copyOf(files.subMap(folder + "/" + after, false, folder + "0", false).keySet())
        .stream()
        .flatMap(path -> stat(path).stream());
  }

  @Override
  public boolean listsFromName() {
    return true;
  }

  @Override
  public void requireWritable() {}

  @Override
  public boolean createIfAbsent(String path, Content content) throws IOException {
    if (files.containsKey(path)) {
      return false;
    }
    replace(path, content);
    return true;
  }

  @Override
  public void replace(String path, Content content) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    content.writeTo(out);
    files.put(path, out.toByteArray());
  }

  @Override
  public OutputStream create(String path) {
    return new ByteArrayOutputStream() {
      @Override
      public void close() {
        files.put(path, toByteArray());
      }
    };
  }

  @Override
  public void sync(String path) {}

  @Override
  public boolean delete(String path) {
    return files.remove(path) != null;
  }

  @Override
  public boolean setModified(String path, Instant time) {
    return false;
  }

  @Override
  public void close() {}

  private byte[] bytes(String path) throws NoSuchFileException {
    if (!files.containsKey(path)) {
      throw new NoSuchFileException(path);
    }
    return files.get(path);
  }
}
