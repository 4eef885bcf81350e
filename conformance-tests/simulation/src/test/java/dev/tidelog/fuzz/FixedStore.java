package dev.tidelog.fuzz;

import dev.tidelog.SimulatedOptions;
import dev.tidelog.Table;
import dev.tidelog.internal.io.Environment;
import dev.tidelog.storage.Content;
import dev.tidelog.storage.Entry;
import dev.tidelog.storage.RangeReader;
import dev.tidelog.storage.Store;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.NoSuchFileException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A few files in memory, for reading only. */
record FixedStore(URI root, NavigableMap<String, byte[]> files) implements Store {
  static final URI ROOT = URI.create("memory://fuzz/table/");

  /** Returns a world in which every location holds these files, and no other thread runs. */
  static Environment holding(Map<String, byte[]> files) {
    return new Environment(
        root -> new FixedStore(root, new TreeMap<>(files)),
        Clock.fixed(Instant.EPOCH, ZoneOffset.UTC),
        new SplittableRandom(0),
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
    throw new NoSuchFileException(path);
  }

  @Override
  public Stream<Entry> list(String folder, String after) {
    return files.subMap(folder + "/" + after, false, folder + "0", false).keySet().stream()
        .flatMap(path -> stat(path).stream());
  }

  @Override
  public boolean listsFromName() {
    return true;
  }

  @Override
  public void requireWritable() throws IOException {
    throw readOnly();
  }

  @Override
  public boolean createIfAbsent(String path, Content content) throws IOException {
    throw readOnly();
  }

  @Override
  public void replace(String path, Content content) throws IOException {
    throw readOnly();
  }

  @Override
  public OutputStream create(String path) throws IOException {
    throw readOnly();
  }

  @Override
  public void sync(String path) throws IOException {
    throw readOnly();
  }

  @Override
  public boolean delete(String path) throws IOException {
    throw readOnly();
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

  private static IOException readOnly() {
    return new IOException("This store is for reading only");
  }
}
