package dev.tidelog.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalStoreTest extends StoreContract {
  @TempDir Path folder;

  private Path root() {
    return folder.resolve("new 100%/t");
  }

  @Override
  Store open() throws IOException {
    return Stores.standard(Map.of()).open(Stores.locate(root().toString()));
  }

  @Test
  void aFileSystemWithoutHardLinksIsRefusedByName() throws IOException {
    Store linkless =
        new LocalStore(
            store.root(),
            (name, existing) -> {
              throw new FileSystemException(null, null, "Operation not permitted");
            });
    assertThatThrownBy(() -> linkless.createIfAbsent("0.json", text("x")))
        .isInstanceOf(UnsupportedStoreException.class)
        .hasMessageContainingAll(Files.getFileStore(folder).type(), "hard link");
    assertThatThrownBy(linkless::requireWritable).isInstanceOf(UnsupportedStoreException.class);
    assertThat(root()).isEmptyDirectory();
  }

  @Test
  void nothingIsWrittenOrDeletedThroughALinkThatLeavesTheRoot() throws IOException {
    Path outside = Files.createDirectory(folder.resolve("outside"));
    Path precious = Files.writeString(outside.resolve("f"), "precious");
    Files.createSymbolicLink(Files.createDirectories(root()).resolve("link"), outside);

    assertThatThrownBy(() -> store.delete("link/f")).hasMessageContaining("leads out of");
    assertThatThrownBy(() -> store.replace("link/f", text("x"))).hasMessageContaining("leads out");
    assertThatThrownBy(() -> store.create("link/d/g")).hasMessageContaining("leads out of");
    assertThatThrownBy(() -> store.setModified("link/f", Instant.EPOCH))
        .hasMessageContaining("leads out of");
    try (Stream<Entry> entries = store.list("", "")) {
      assertThat(entries.map(Entry::kind)).containsExactly(Entry.Kind.LINK);
    }
    assertThat(read("link/f")).isEqualTo("precious");
    assertThat(store.delete("link")).isTrue();
    assertThat(outside.toFile().list()).containsExactly("f");
    assertThat(precious).hasContent("precious");
  }

  @Test
  void theRootItselfMayBeALink() throws IOException {
    Path real = Files.createDirectory(folder.resolve("real"));
    Files.createDirectories(root().getParent());
    Files.createSymbolicLink(root(), real);
    store.replace("a/f", text("x"));
    assertThat(real.resolve("a/f")).hasContent("x");
    assertThat(store.delete("a/f")).isTrue();
  }

  @Test
  void hadoopStillReadsAFileThatWeReplaced() throws IOException {
    org.apache.hadoop.fs.Path hint = new org.apache.hadoop.fs.Path(root().resolve("hint").toUri());
    try (FileSystem hadoop = FileSystem.newInstanceLocal(new Configuration())) {
      try (OutputStream out = hadoop.create(hint)) {
        out.write(1);
      }
      assertThat(root().resolve(".hint.crc")).exists();
      store.replace("hint", Content.of(new byte[] {2}));
      try (FSDataInputStream in = hadoop.open(hint)) {
        assertThat(in.readAllBytes()).containsExactly(2);
      }
      hadoop.create(hint).close();
    }
    store.delete("hint");
    assertThat(root()).isEmptyDirectory();
  }

  @Test
  void anInterruptedReaderLeavesTheFileOpenForOthers() throws IOException {
    store.replace("f", text("abc"));
    byte[] target = new byte[1];
    try (RangeReader reader = store.openRanges("f", 3)) {
      Thread.currentThread().interrupt();
      assertThatThrownBy(() -> reader.readFully(0, target, 0, 1)).isInstanceOf(IOException.class);
      assertThat(Thread.interrupted()).isTrue();
      reader.readFully(2, target, 0, 1);
    }
    assertThat(target).containsExactly('c');
  }

  @Test
  void anInterruptAfterPublishingDoesNotFailTheCommit() throws IOException {
    Store interrupted =
        new LocalStore(
            store.root(),
            (name, existing) -> {
              Files.createLink(name, existing);
              Thread.currentThread().interrupt();
            });
    boolean created = interrupted.createIfAbsent("0.json", text("x"));
    assertThat(Thread.interrupted()).isTrue();
    assertThat(created).isTrue();
  }

  @Test
  void aFolderThatWasRemovedIsMadeAgain() throws IOException {
    store.replace("a/f", text("x"));
    store.delete("a/f");
    store.delete("a");
    Files.delete(root());
    assertThat(store.createIfAbsent("a/f", text("y"))).isTrue();
  }

  @Test
  void nothingIsBeneathAFile() throws IOException {
    store.replace("f", text("x"));
    assertThat(store.stat("f/g")).isEmpty();
    assertThatThrownBy(() -> store.read("f/g", 0, 1)).isInstanceOf(NoSuchFileException.class);
  }
}
