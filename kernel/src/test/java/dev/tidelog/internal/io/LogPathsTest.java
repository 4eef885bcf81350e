package dev.tidelog.internal.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogPathsTest {
  @ParameterizedTest
  @CsvSource({
    "file:///t%20x/, a/b%20c+d%25, a/b c+d%", "file:///t%20x/, file:/t%20x/a, a",
        "file:///t%20x/, /t x/a, a", "file:///t/, ../u/a, /u/a",
    "file:///t/, %2E%2E/u, /u", "file:///t/, /tt/a, /tt/a", "file:///t/, 100%, 100%",
        "file:///t/, s3://b/k, s3a://b/k",
    "s3a://b/t/, s3://b/t/a, a", "s3a://b/t/, /u/a, s3a://b/u/a", "s3a://b/t/, file:/t/a, /t/a",
        "hdfs://n:1/t/, hdfs:///t/a, a"
  })
  void eachFileHasOnePlainPath(URI root, String logPath, String plain) {
    LogPaths paths = new LogPaths(root);
    assertThat(paths.plain(logPath)).isEqualTo(plain);
    assertThat(paths.plain(LogPaths.encode(plain))).isEqualTo(plain);
  }
}
