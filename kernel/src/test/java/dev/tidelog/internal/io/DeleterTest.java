package dev.tidelog.internal.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.tidelog.fixture.TableFolder;
import dev.tidelog.storage.Content;
import dev.tidelog.storage.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeleterTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "EXPIRED_DATA, _delta_log/00000000000000000000.json",
    "ORPHAN, _tidelog/replica.json",
    "EXPIRED_LOG, part-1.parquet",
    "UNCOMMITTED, _tidelog/forks/a/part-1.parquet",
    "OWN_RECORD, _tidelog/forks/a/part-1.parquet",
    "OWN_RECORD, _tidelog/replaced/a/part-1.parquet",
    "OWN_RECORD, _delta_log/00000000000000000000.json"
  })
  void aReasonDoesNotReachBeyondItsPartOfTheTable(Deleter.Reason reason, String path)
      throws IOException {
    new TableFolder(folder).put(Instant.EPOCH, path);
    assertThatIllegalStateException().isThrownBy(() -> deleter().delete(path, reason));
    assertThat(folder.resolve(path)).exists();
  }

  @Test
  void aFileThatIsReplacedTwiceIsKeptAsItFirstWas() throws IOException {
    Files.writeString(folder.resolve("data"), "first");
    SetAsideFolder kept = new SetAsideFolder("_tidelog/replaced/a");
    deleter().replace("data", Content.of(new byte[] {'2'}), kept);
    deleter().replace("data", Content.of(new byte[] {'3'}), kept);
    assertThat(folder.resolve("data")).hasContent("3");
    assertThat(folder.resolve(kept.placeOf("data"))).hasContent("first");
  }

  private Deleter deleter() throws IOException {
    return TableRoot.over(Stores.standard(Map.of()).open(folder.toUri())).deleter();
  }
}
