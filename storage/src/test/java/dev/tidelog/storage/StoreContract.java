package dev.tidelog.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every store promises. */
abstract class StoreContract {
  /** Larger than any store keeps in memory. */
  static final int LARGE = 11 * 1024 * 1024;

  Store store;

  /** Opens a store on a root that does not exist yet. */
  abstract Store open() throws IOException;

  /** Tells whether writers may race. */
  int racers() {
    return 8;
  }

  @BeforeEach
  void openStore() throws IOException {
    store = open();
  }

  @AfterEach
  void closeStore() throws IOException {
    store.close();
  }

  static Content text(String text) {
    return Content.of(text.getBytes(UTF_8));
  }

  static byte[] noise(int size) {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    return bytes;
  }

  String read(String path) throws IOException {
    return new String(store.read(path, 0, 1_000), UTF_8);
  }

  List<String> names(String folder, String after) throws IOException {
    try (Stream<Entry> entries = store.list(folder, after)) {
      return entries.map(Entry::name).toList();
    }
  }

  @Test
  void aTakenNameKeepsItsFirstContent() throws IOException {
    assertThat(store.createIfAbsent("log/0.json", text("first"))).isTrue();
    assertThat(store.createIfAbsent("log/0.json", text("second"))).isFalse();
    assertThat(read("log/0.json")).isEqualTo("first");
    assertThat(names("log", "")).containsExactly("0.json");
    assertThat(names("", "")).containsExactly("log");
  }

  @Test
  void aLargeFileIsCreatedOnlyOnce() throws IOException {
    byte[] bytes = noise(LARGE);
    assertThat(store.createIfAbsent("large", Content.of(bytes))).isTrue();
    assertThat(store.createIfAbsent("large", Content.of(new byte[LARGE]))).isFalse();
    try (InputStream in = store.open("large")) {
      assertThat(Arrays.mismatch(in.readAllBytes(), bytes)).isEqualTo(-1);
    }
  }

  @Test
  void racingWritersHaveOneWinnerWhoseContentStays() throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(racers());
    try {
      for (int round = 0; round < 10; round++) {
        String path = "log/" + round;
        CyclicBarrier start = new CyclicBarrier(racers());
        List<Callable<String>> writers = new ArrayList<>();
        for (int i = 0; i < racers(); i++) {
          String name = "writer " + i;
          writers.add(
              () -> {
                start.await();
                return store.createIfAbsent(path, text(name)) ? name : "";
              });
        }
        List<String> winners = new ArrayList<>();
        for (Future<String> result : pool.invokeAll(writers)) {
          winners.add(result.get());
        }
        assertThat(winners).filteredOn(name -> !name.isEmpty()).containsExactly(read(path));
      }
    } finally {
      pool.shutdown();
    }
    assertThat(names("log", "")).hasSize(10);
  }

  @ParameterizedTest
  @ValueSource(ints = {10, LARGE})
  void contentThatFailsPublishesNothing(int written) throws IOException {
    Content failing =
        out -> {
          out.write(new byte[written]);
          throw new IOException("source broke");
        };
    store.replace("log/old", text("old"));
    assertThatThrownBy(() -> store.createIfAbsent("log/new", failing)).hasMessage("source broke");
    assertThatThrownBy(() -> store.replace("log/old", failing)).hasMessage("source broke");
    assertThat(names("log", "")).containsExactly("old");
    assertThat(read("log/old")).isEqualTo("old");
  }

  @Test
  void replaceCreatesAndOverwrites() throws IOException {
    store.replace("a/hint", text("a long first text"));
    store.replace("a/hint", text("short"));
    assertThat(read("a/hint")).isEqualTo("short");
    assertThat(names("a", "")).containsExactly("hint");
  }

  @Test
  void aReadStopsAtTheEndOfTheFile() throws IOException {
    store.replace("f", text("0123456789"));
    store.replace("empty", text(""));
    assertThat(store.read("f", 2, 3)).asString(UTF_8).isEqualTo("234");
    assertThat(store.read("f", 7, Integer.MAX_VALUE)).asString(UTF_8).isEqualTo("789");
    assertThat(store.read("f", 3, 0)).isEmpty();
    assertThat(store.read("f", 10, 5)).isEmpty();
    assertThat(store.read("f", 99, 5)).isEmpty();
    assertThat(store.read("empty", 0, 5)).isEmpty();
    try (InputStream in = store.open("empty")) {
      assertThat(in.read()).isEqualTo(-1);
    }
  }

  @Test
  void aStreamedFileReadsBackByRanges() throws IOException {
    byte[] bytes = noise(300_000);
    try (OutputStream out = store.create("p=1/q=2/data")) {
      out.write(bytes[0]);
      out.write(bytes, 1, 99);
      out.write(bytes, 100, bytes.length - 100);
    }
    store.sync("p=1/q=2/data");
    byte[] target = new byte[1_002];
    try (RangeReader reader = store.openRanges("p=1/q=2/data", bytes.length)) {
      reader.readFully(50, target, 2, 1_000);
      assertThat(Arrays.copyOfRange(target, 2, 1_002))
          .isEqualTo(Arrays.copyOfRange(bytes, 50, 1_050));
      assertThatThrownBy(() -> reader.readFully(299_999, target, 0, 2))
          .isInstanceOf(EOFException.class);
    }
    assertThat(store.stat("p=1/q=2/data").orElseThrow().size()).isEqualTo(bytes.length);
    assertThat(store.stat("p=1").orElseThrow().kind()).isEqualTo(Entry.Kind.FOLDER);
  }

  @Test
  void aMissingFileIsReportedAndReadingMakesNoFolder() throws IOException {
    assertThatThrownBy(() -> store.read("a/b", 0, 1)).isInstanceOf(NoSuchFileException.class);
    assertThatThrownBy(() -> store.open("a/b")).isInstanceOf(NoSuchFileException.class);
    assertThatThrownBy(() -> store.sync("a/b")).isInstanceOf(NoSuchFileException.class);
    assertThat(store.stat("a/b")).isEmpty();
    assertThat(names("a", "")).isEmpty();
    assertThat(store.delete("a/b")).isFalse();
    assertThat(store.stat("")).isEmpty();
  }

  @Test
  void aListingIsInOrderOfNameAndStartsAfterTheGivenOne() throws IOException {
    for (String path : List.of("d/b", "d/a.json", "d/a/x", "d/a-1/x", "d/c", "d2/x")) {
      store.replace(path, text("abc"));
    }
    assertThat(names("d", "")).containsExactly("a", "a-1", "a.json", "b", "c");
    assertThat(names("d", "a")).containsExactly("a-1", "a.json", "b", "c");
    assertThat(names("d", "az")).containsExactly("b", "c");
    assertThat(names("d", "c")).isEmpty();
    assertThat(names("d/b", "")).isEmpty();
    try (Stream<Entry> entries = store.list("d", "b")) {
      Entry entry = entries.findFirst().orElseThrow();
      assertThat(entry).isEqualTo(new Entry("d/c", Entry.Kind.FILE, 3, entry.modified()));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"a b", "100%", "%41", "a%2Fb", "a+b", "k=v&w", "q?#", "[*]{x}", "Tromsø 東京"})
  void namesAreTakenLiterally(String name) throws IOException {
    assertThat(store.createIfAbsent(name + "/" + name, text(name))).isTrue();
    assertThat(names("", "")).containsExactly(name);
    assertThat(names(name, "")).containsExactly(name);
    assertThat(read(name + "/" + name)).isEqualTo(name);
    assertThat(store.delete(name + "/" + name)).isTrue();
  }

  @Test
  void deleteSparesAFolderThatHoldsAFile() throws IOException {
    store.replace("d/f", text("x"));
    assertThatThrownBy(() -> store.delete("d")).isInstanceOf(IOException.class);
    assertThat(store.delete("d/f")).isTrue();
    assertThat(store.delete("d/f")).isFalse();
  }

  @Test
  void aKnownFileIsFoundAndDeletedWithoutAskingAboutFolders() throws IOException {
    store.replace("d/f", text("abc"));
    assertThat(store.statFile("d/f").map(Entry::size)).contains(3L);
    assertThat(store.statFile("d")).isEmpty();
    assertThat(store.deleteFile("d/f")).isTrue();
    store.deleteFile("d/f");
    assertThat(store.statFile("d/f")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"../x", "a/../../x", "/x", "a//x", "./x", "a/"})
  void aPathThatCouldLeaveTheRootIsRefused(String path) {
    assertThatThrownBy(() -> store.createIfAbsent(path, text("x")))
        .isInstanceOf(FileSystemException.class)
        .hasMessageContaining("not a path inside");
    assertThatThrownBy(() -> store.create(path)).hasMessageContaining("not a path inside");
    assertThatThrownBy(() -> store.delete(path)).hasMessageContaining("not a path inside");
  }

  @Test
  void setModifiedTellsWhetherItTookEffect() throws IOException {
    Instant time = Instant.parse("2001-02-03T04:05:06.789Z");
    store.replace("f", text("x"));
    boolean set = store.setModified("f", time);
    assertThat(store.stat("f").orElseThrow().modified().equals(time)).isEqualTo(set);
  }
}
