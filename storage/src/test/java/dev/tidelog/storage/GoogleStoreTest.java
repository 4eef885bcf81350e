package dev.tidelog.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** Google's connector against the model of the JSON API in {@code .ci/google_storage.py}. */
@Tag("server")
@EnabledIf(value = "isConfigured", disabledReason = "needs -Pstores and TIDELOG_GCS_ENDPOINT")
class GoogleStoreTest extends StoreContract {
  private static final String ENDPOINT = System.getenv("TIDELOG_GCS_ENDPOINT");

  static boolean isConfigured() {
    return ENDPOINT != null
        && GoogleStoreTest.class.getResource(
                "/" + ConnectorDefaults.GOOGLE_CONNECTOR.replace('.', '/') + ".class")
            != null;
  }

  private static Store connect(String bucket) throws IOException {
    Map<String, String> conf =
        Map.of(
            "fs.gs.auth.type",
            "UNAUTHENTICATED",
            "fs.gs.storage.root.url",
            ENDPOINT + "/",
            "fs.gs.hierarchical.namespace.folders.enable",
            "false");
    return Stores.standard(conf)
        .open(Stores.locate("gs://" + bucket + "/a b/" + UUID.randomUUID()));
  }

  @Override
  Store open() throws IOException {
    return connect("tidelog");
  }

  @Test
  void aForbiddenWriteIsARefusal() throws IOException {
    try (Store locked = connect("read-only")) {
      assertThatThrownBy(() -> locked.createIfAbsent("f", text("x")))
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining("403");
    }
  }

  @Test
  void aStreamOutlivesTheThreadThatBeganIt() throws Exception {
    byte[] bytes = noise(LARGE);
    try (OutputStream out = store.create("f")) {
      ExecutorService first = Executors.newSingleThreadExecutor();
      first
          .submit(
              () -> {
                out.write(bytes, 0, LARGE - 1);
                return true;
              })
          .get();
      first.shutdown();
      assertThat(first.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
      out.write(bytes, LARGE - 1, 1);
    }
    assertThat(Arrays.mismatch(store.read("f", 0, LARGE), bytes)).isEqualTo(-1);
  }
}
