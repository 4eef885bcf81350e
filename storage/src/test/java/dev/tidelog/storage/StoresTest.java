package dev.tidelog.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StoresTest {
  @ParameterizedTest
  @CsvSource({
    "/x, file:///x/",
    "file:/x, file:///x/",
    "FILE:///x//./y/../, file:///x/",
    "file://localhost/x, file:///x/",
    "/a b/100%/c:d, file:///a%20b/100%25/c:d/",
    "/a%20b, file:///a%2520b/",
    "file:/a%20b c/100%, file:///a%20b%20c/100%25/",
    "/q?#, file:///q%3F%23/",
    "s3a://bucket, s3a://bucket/",
    "hdfs://node:8020/u@x/ø, hdfs://node:8020/u@x/%C3%B8/",
    "abfss://box@account.example/t, abfss://box@account.example/t/"
  })
  void eachRootHasOneSpelling(String text, String root) {
    assertThat(Stores.locate(text)).hasToString(root);
    assertThat(Stores.locate(root)).hasToString(root);
  }

  @Test
  void aRelativePathMayHoldAColon() {
    assertThat(Path.of(Stores.locate("run:10/t"))).isEqualTo(Path.of("run:10/t").toAbsolutePath());
  }

  @Test
  void theParentOfALinkIsThatOfItsTarget(@TempDir Path folder) throws IOException {
    Path target = Files.createDirectories(folder.resolve("a/b"));
    Files.createSymbolicLink(folder.resolve("link"), target);
    assertThat(Path.of(Stores.locate(folder + "/link/../t")))
        .isEqualTo(folder.toRealPath().resolve("a/t"));
  }

  @ParameterizedTest
  @ValueSource(strings = {" ", "file://data/t", "s3a://a b/t", "s3a://key:hun/ter2@bucket/t"})
  void aLocationThatCannotBeMeantIsRefused(String text) {
    assertThatThrownBy(() -> Stores.locate(text))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageNotContaining("ter2");
  }

  @ParameterizedTest
  @CsvSource({
    "open s3a://key:se/cret@bucket/t failed, open s3a://***@bucket/t failed",
    "abfs://c@a/t?sv=1&sig=abc&x=2, abfs://c@a/t?sv=1&sig=***&x=2",
    "fs.s3a.secret.key=abc, fs.s3a.secret.key=***",
    "fs.azure.account.key.a.example=abc, fs.azure.account.key.a.example=***",
    "hdfs://node:8020/u@x, hdfs://node:8020/u@x",
    "/t/key=1/signal=2, /t/key=1/signal=2"
  })
  void redactHidesOnlyCredentials(String text, String shown) {
    assertThat(Stores.redact(text)).isEqualTo(shown);
  }

  @ParameterizedTest
  @CsvSource({
    "abfs://box@localhost/t, org.apache.hadoop:hadoop-azure",
    "gs://localhost/t, gcs-connector",
    "s3://localhost/t, s3a://",
    "hfds://localhost/t, spelling"
  })
  void aMissingConnectorNamesWhatToAdd(String location, String remedy) {
    Map<String, String> absent =
        Map.of("fs.abfs.impl", "absent.Azure", "fs.gs.impl", "absent.Google");
    assertThatThrownBy(() -> Stores.standard(absent).open(Stores.locate(location)))
        .isInstanceOf(UnsupportedStoreException.class)
        .hasMessageContaining(remedy);
  }

  @Test
  void withoutHadoopLocalTablesOpenAndOthersNameTheArtifact(@TempDir Path folder) throws Exception {
    URL[] onlyOurs = {Stores.class.getProtectionDomain().getCodeSource().getLocation()};
    try (URLClassLoader loader =
        new URLClassLoader(onlyOurs, ClassLoader.getPlatformClassLoader())) {
      Object provider =
          loader
              .loadClass(Stores.class.getName())
              .getMethod("standard", Map.class)
              .invoke(null, Map.of());
      var open = loader.loadClass(StoreProvider.class.getName()).getMethod("open", URI.class);
      assertThat(open.invoke(provider, folder.toUri())).hasToString(folder.toUri().toString());
      assertThatThrownBy(() -> open.invoke(provider, URI.create("s3a://localhost/t/")))
          .cause()
          .hasMessageContainingAll("hadoop-aws", "hadoop-client-api");
    }
  }
}
