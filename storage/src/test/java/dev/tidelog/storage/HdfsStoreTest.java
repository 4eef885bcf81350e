package dev.tidelog.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;

@Tag("server")
@EnabledIf(value = "hasMiniCluster", disabledReason = "HDFS's mini-cluster comes with -Pstores")
class HdfsStoreTest extends StoreContract {
  // By name, so that this test compiles without the profile.
  private static final String BUILDER = "org.apache.hadoop.hdfs.MiniDFSCluster$Builder";

  private static AutoCloseable cluster;
  private static URI nameNode;

  static boolean hasMiniCluster() {
    return HdfsStoreTest.class.getResource("/" + BUILDER.replace('.', '/') + ".class") != null;
  }

  @BeforeAll
  static void start(@TempDir Path folder) throws ReflectiveOperationException {
    Configuration configuration = new Configuration();
    configuration.set("hdfs.minidfs.basedir", folder.toString());
    // Every listing of more than two names is paged.
    configuration.setInt("dfs.ls.limit", 2);
    Class<?> builder = Class.forName(BUILDER);
    cluster =
        (AutoCloseable)
            builder
                .getMethod("build")
                .invoke(builder.getConstructor(Configuration.class).newInstance(configuration));
    nameNode = (URI) cluster.getClass().getMethod("getURI").invoke(cluster);
  }

  @AfterAll
  static void stop() throws Exception {
    cluster.close();
  }

  @Override
  Store open() throws IOException {
    return Stores.standard(Map.of("dfs.replication", "1"))
        .open(Stores.locate(nameNode + "/a b/" + UUID.randomUUID()));
  }

  @Test
  void aFolderOfTheSameNameCountsAsTaken() throws IOException {
    store.replace("d/f", text("x"));
    assertThat(store.createIfAbsent("d", text("y"))).isFalse();
    assertThat(names("d", "")).containsExactly("f");
  }
}
