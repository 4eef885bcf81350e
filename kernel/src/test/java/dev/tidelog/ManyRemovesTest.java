package dev.tidelog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.filter.Filter;
import dev.tidelog.fixture.RawLog;
import dev.tidelog.internal.io.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A change keeps most of its removes packed, and must commit each exactly as it was. */
class ManyRemovesTest {
  private static final int FILES = 5000;

  @TempDir Path folder;

  @Test
  void everyRemoveIsCommittedAndTheNextCommitChainsToThem() throws IOException {
    RawLog log = new RawLog(folder).bornWith(1);
    String[] lines = new String[FILES + 1];
    Arrays.setAll(
        lines, line -> RawLog.add("å%20" + line + ".parquet", ",'stats':'{\\'numRecords\\':1}'"));
    lines[0] = RawLog.info(1);
    log.commit(1, lines);

    try (Table table = log.open()) {
      List<String> live = table.latest().scan().files().map(DataFile::path).sorted().toList();
      assertThat(table.delete(Filter.all()).removedFiles().stream().sorted().toList())
          .hasSize(FILES)
          .isEqualTo(live);
      assertThat(table.latest().scan().files()).isEmpty();
      table.write().set(Map.of("owner", "me"));
    }
    assertThat(Files.readAllLines(log.commitFile(2)).subList(1, FILES + 1))
        .allMatch(
            line ->
                line.contains("\"partitionValues\":{\"part\":\"a\"}")
                    && line.contains("deletionTimestamp"));
    assertThat(log.line(3, 0)).contains(Sha256.of(Files.readAllBytes(log.commitFile(2))));
  }
}
