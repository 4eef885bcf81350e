package dev.tidelog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.fixture.RawLog;
import dev.tidelog.history.Commit;
import dev.tidelog.history.TableListener;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoggedSecretsTest {
  @Test
  void aWarningHidesTheCredentialsInAFailure(@TempDir Path folder) throws IOException {
    TableListener failing =
        new TableListener() {
          @Override
          public void committed(Commit commit, int attempts, int callers) {
            throw new IllegalStateException("s3a://id:hunter2@bucket/metrics?token=hunter3");
          }
        };
    try (Table table =
        new RawLog(folder).born(0).open(TableOptions.defaults().withListener(failing))) {
      table.appendFiles(List.of(RawLog.file("a", "a")));
    }
    assertThat(Files.readString(Path.of("target/test-warnings.log")))
        .contains("s3a://***@bucket/metrics?token=***")
        .doesNotContain("hunter");
  }
}
