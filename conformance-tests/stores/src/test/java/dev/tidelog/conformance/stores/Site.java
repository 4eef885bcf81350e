package dev.tidelog.conformance.stores;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tidelog.TableOptions;
import dev.tidelog.storage.Store;
import dev.tidelog.storage.Stores;
import java.io.IOException;
import java.io.UncheckedIOException;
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
  S3;

  private static final Path SCRATCH =
      Path.of("target", "sites", UUID.randomUUID().toString()).toAbsolutePath();
  private static final String S3_ENDPOINT = System.getenv("TIDELOG_S3_ENDPOINT");

  /** Returns a location where nothing is yet, or skips the test if there is no server for it. */
  String newLocation() {
    String parent =
        switch (this) {
          case LOCAL -> SCRATCH.toString();
          case HDFS -> Cluster.NAME_NODE;
          case S3 -> {
            assumeTrue(S3_ENDPOINT != null, "needs TIDELOG_S3_ENDPOINT: source .ci/s3.sh");
            yield "s3a://" + System.getenv("TIDELOG_S3_BUCKET");
          }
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
      conf.put("fs.s3a.audit.execution.interceptors", SentRequests.class.getName());
    }
    return conf;
  }

  static TableOptions options() {
    return TableOptions.defaults().withStores(Stores.standard(conf()));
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
