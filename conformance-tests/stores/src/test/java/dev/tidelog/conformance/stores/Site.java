package dev.tidelog.conformance.stores;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tidelog.TableOptions;
import dev.tidelog.storage.Store;
import dev.tidelog.storage.StoreProvider;
import dev.tidelog.storage.Stores;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** The places that a table can live in. One mini-cluster serves all tests. */
enum Site {
  LOCAL,
  HDFS,
  S3,
  AZURE,
  GOOGLE;

  private static final Path SCRATCH =
      Path.of("target", "sites", UUID.randomUUID().toString()).toAbsolutePath();
  private static final String S3_ENDPOINT = System.getenv("TIDELOG_S3_ENDPOINT");
  private static final String AZURE_ENDPOINT = System.getenv("TIDELOG_AZURE_ENDPOINT");
  private static final String GOOGLE_ENDPOINT = System.getenv("TIDELOG_GCS_ENDPOINT");

  /** Returns a location where nothing is yet, or skips the test if there is no server for it. */
  String newLocation() {
    String parent =
        switch (this) {
          case LOCAL -> SCRATCH.toString();
          case HDFS -> Cluster.NAME_NODE;
          case S3 -> served(S3_ENDPOINT, "s3a://" + System.getenv("TIDELOG_S3_BUCKET"));
          case AZURE -> served(AZURE_ENDPOINT, System.getenv("TIDELOG_AZURE_ROOT"));
          case GOOGLE -> served(GOOGLE_ENDPOINT, "gs://tidelog");
        };
    return parent + "/my tables/" + UUID.randomUUID();
  }

  /** Returns options that reach every site, so that a copy can go between them. */
  static Map<String, String> conf() {
    Map<String, String> conf = new HashMap<>();
    conf.put("dfs.replication", "1");
    conf.put("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "10");
    conf.put("dfs.client.block.write.locateFollowingBlock.retries", "12");
    if (S3_ENDPOINT != null) {
      conf.put("fs.s3a.endpoint", S3_ENDPOINT);
      conf.put("fs.s3a.endpoint.region", "us-east-1");
      conf.put("fs.s3a.path.style.access", "true");
      conf.put(
          "fs.s3a.aws.credentials.provider",
          "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider");
      conf.put("fs.s3a.access.key", System.getenv("TIDELOG_S3_ACCESS_KEY"));
      conf.put("fs.s3a.secret.key", System.getenv("TIDELOG_S3_SECRET_KEY"));
    }
    if (AZURE_ENDPOINT != null) {
      conf.put("fs.azure.abfs.endpoint", URI.create(AZURE_ENDPOINT).getAuthority());
      conf.put("fs.azure.always.use.https", "false");
      conf.put("fs.azure.networking.library", "JDK_HTTP_URL_CONNECTION");
      conf.put("fs.azure.account.hns.enabled", "false");
      conf.put("fs.azure.account.key", System.getenv("TIDELOG_AZURE_KEY"));
    }
    if (GOOGLE_ENDPOINT != null) {
      conf.put("fs.gs.auth.type", "UNAUTHENTICATED");
      conf.put("fs.gs.storage.root.url", GOOGLE_ENDPOINT + "/");
      conf.put("fs.gs.hierarchical.namespace.folders.enable", "false");
    }
    return conf;
  }

  static TableOptions options() {
    return TableOptions.defaults().withStores(Stores.standard(conf()));
  }

  /** Returns options that reach S3 through a proxy. */
  static TableOptions through(LatencyProxy proxy) {
    return TableOptions.defaults().withStores(storesThrough(proxy));
  }

  static Store store(String location, LatencyProxy proxy) throws IOException {
    return storesThrough(proxy).open(Stores.locate(location));
  }

  private static StoreProvider storesThrough(LatencyProxy proxy) {
    Map<String, String> conf = conf();
    conf.put("fs.s3a.endpoint", proxy.endpoint());
    return Stores.standard(conf);
  }

  /** Starts a proxy in front of S3, or skips the test if there is no server. */
  static LatencyProxy proxy() throws IOException {
    return new LatencyProxy(served(S3_ENDPOINT, S3_ENDPOINT));
  }

  private static String served(String endpoint, String place) {
    assumeTrue(endpoint != null, "needs a server: source .ci/stores.sh");
    return place;
  }

  static Store store(String location) throws IOException {
    return Stores.standard(conf()).open(Stores.locate(location));
  }

  /** Starts on first use, and ends with the JVM. */
  private static final class Cluster {
    static final String NAME_NODE = start();

    private static String start() {
      Configuration configuration = new Configuration();
      configuration.set(MiniDFSCluster.HDFS_MINIDFS_BASEDIR, SCRATCH.resolve("hdfs").toString());
      try {
        return new MiniDFSCluster.Builder(configuration).build().getURI().toString();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
