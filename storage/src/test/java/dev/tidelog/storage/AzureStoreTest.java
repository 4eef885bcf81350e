package dev.tidelog.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** Hadoop's connector against Azurite, which has a flat namespace. */
@Tag("server")
@EnabledIf(value = "isConfigured", disabledReason = "needs -Pstores and TIDELOG_AZURE_ENDPOINT")
class AzureStoreTest extends StoreContract {
  private static final String ENDPOINT = System.getenv("TIDELOG_AZURE_ENDPOINT");

  static boolean isConfigured() {
    return ENDPOINT != null
        && AzureStoreTest.class.getResource("/org/apache/commons/io/IOUtils.class") != null;
  }

  private static Store connect(URI root, Map<String, String> more) throws IOException {
    Map<String, String> conf = new HashMap<>();
    conf.put("fs.azure.abfs.endpoint", URI.create(ENDPOINT).getAuthority());
    conf.put("fs.azure.always.use.https", "false");
    conf.put("fs.azure.networking.library", "JDK_HTTP_URL_CONNECTION");
    conf.put("fs.azure.account.hns.enabled", "false");
    conf.put("fs.azure.account.key", System.getenv("TIDELOG_AZURE_KEY"));
    conf.putAll(more);
    return Stores.standard(conf).open(root);
  }

  @Override
  Store open() throws IOException {
    return connect(
        Stores.locate(System.getenv("TIDELOG_AZURE_ROOT") + "/a b/" + UUID.randomUUID()), Map.of());
  }

  @Test
  void aNameThatEndsInADotIsWrittenWhereTheServerKeepsIt() throws IOException {
    assertThat(store.createIfAbsent("co=Acme Inc./f", text("x"))).isTrue();
    assertThat(names("", "")).containsExactly("co=Acme Inc.");
    assertThat(names("co=Acme Inc.", "")).containsExactly("f");
    assertThat(read("co=Acme Inc./f")).isEqualTo("x");
  }

  @Test
  void aWrongKeyIsARefusal() throws IOException {
    try (Store locked = connect(store.root(), Map.of("fs.azure.account.key", "bWlzdHlwZWQ="))) {
      assertThatThrownBy(() -> locked.createIfAbsent("f", text("x")))
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining("403");
    }
  }

  /** Azurite has only the Blob service, so it can show no more of a hierarchical account. */
  @Test
  void aHierarchicalAccountReplacesInOneRequestAndRefusesATrailingDot() throws IOException {
    store.replace("f", text("old"));
    try (Store hierarchical =
        connect(
            URI.create(store.root().toString().replace(".blob.", ".dfs.")),
            Map.of("fs.azure.account.hns.enabled", "true"))) {
      hierarchical.replace("f", text("new"));
      assertThatThrownBy(() -> hierarchical.create("co=Acme Inc./f"))
          .isInstanceOf(UnsupportedStoreException.class)
          .hasMessageContainingAll("co=Acme Inc./f", "dot");
    }
    assertThat(read("f")).isEqualTo("new");
  }
}
