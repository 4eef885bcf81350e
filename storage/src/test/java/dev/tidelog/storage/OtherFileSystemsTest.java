package dev.tidelog.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A file system of which Tidelog knows nothing. */
class OtherFileSystemsTest {
  @TempDir Path folder;

  @Nested
  class SingleWriter extends StoreContract {
    @Override
    Store open() throws IOException {
      return ModelFileSystem.open("other", folder, Stores.SINGLE_WRITER);
    }

    @Override
    int racers() {
      return 1;
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"other", "abfs", "gs"})
  void anUnknownConnectorIsReadOnlyWhateverItsScheme(String scheme) throws IOException {
    Files.writeString(Files.createDirectory(folder.resolve("t")).resolve("f"), "x");
    try (Store store = ModelFileSystem.open(scheme, folder)) {
      assertThat(store.read("f", 0, 9)).containsExactly('x');
      assertThatThrownBy(() -> store.createIfAbsent("g", StoreContract.text("y")))
          .isInstanceOf(UnsupportedStoreException.class)
          .hasMessageContainingAll(scheme + ": file system", Stores.SINGLE_WRITER);
      assertThatThrownBy(() -> store.create("g")).isInstanceOf(UnsupportedStoreException.class);
      assertThatThrownBy(() -> store.delete("f")).isInstanceOf(UnsupportedStoreException.class);
    }
    assertThat(folder.resolve("t").toFile().list()).containsExactly("f");
  }
}
