package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.Tables.define;
import static dev.tidelog.fixture.Tables.files;
import static dev.tidelog.fixture.Tables.lines;
import static dev.tidelog.fixture.Tables.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.filter.Filter;
import dev.tidelog.fixture.RawTable;
import dev.tidelog.internal.action.AddFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Transactions on files that a scan of another version returned. */
class ScannedFilesTest {
  @TempDir Path folder;

  private static Transaction compacting(Table table, List<DataFile> scanned) {
    Transaction transaction = table.transaction().rearrangesOnly();
    scanned.forEach(transaction::remove);
    return transaction.add(DataFile.of("merged.parquet", 1, Map.of(), "0".repeat(64)));
  }

  @Test
  void aFileThatADeleteHasRewrittenCannotBeCompacted() {
    try (Table table = Table.create(folder.toString(), define("id int"))) {
      table.write().append(rows("id int", 1, 2));
      List<DataFile> scanned = files(table);
      table.delete(Filter.eq("id", 1));
      assertFails(ErrorCode.CONFLICT, compacting(table, scanned)::commit)
          .hasMessageContaining(scanned.get(0).path());
      assertThat(lines(table)).containsExactly("2");
    }
  }

  @Test
  void aFileThatGotADeletionVectorIsNeitherRemovedNorAddedAsItWas() throws IOException {
    RawTable raw = new RawTable(folder, RawTable.metadata("id long"));
    AddFile whole = raw.ids(Map.of(), 1, 2);
    raw.commit(whole);
    try (Table table = raw.open()) {
      List<DataFile> scanned = files(table);
      raw.commit(whole.remove(true), raw.without(whole, 0));
      assertFails(ErrorCode.CONFLICT, compacting(table, scanned)::commit);
      assertFails(ErrorCode.CONFLICT, table.transaction().add(scanned.get(0))::commit);
      assertThat(lines(table)).containsExactly("2");
    }
  }

  @Test
  void filesOfAnOlderOrNewerScanAreRemovedWhileTheyAreLiveAndARepeatIsSkipped() {
    try (Table table = Table.create(folder.toString(), define("id int"))) {
      table.write().append(rows("id int", 1));
      DataFile older = files(table).get(0);
      table.write().append(rows("id int", 2));
      Transaction transaction = table.transaction().application("job", 1).remove(older);
      table.write().append(rows("id int", 3));
      assertThat(transaction.remove(files(table).get(0)).commit()).isPresent();
      assertThat(lines(table)).containsExactly("2");
      assertThat(table.transaction().application("job", 1).remove(older).commit()).isEmpty();
    }
  }
}
