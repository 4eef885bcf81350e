package dev.tidelog.storage;

import java.net.URI;

/** Finds the optional jars of Hadoop, or says which to add. It loads none of them itself. */
final class Connectors {
  private Connectors() {}

  /**
   * Lets this module use Hadoop, which it does not require, on the module path or the class path.
   */
  static void makeReadable() {
    Module self = Connectors.class.getModule();
    if (self.getLayer() != null) {
      self.getLayer().modules().forEach(self::addReads);
    }
    for (ClassLoader loader = self.getClassLoader(); loader != null; loader = loader.getParent()) {
      self.addReads(loader.getUnnamedModule());
    }
  }

  static UnsupportedStoreException missing(URI root, Throwable cause) {
    UnsupportedStoreException failure =
        new UnsupportedStoreException(
            "Cannot open %s: the connector for %s: is missing (%s). %s"
                .formatted(root, root.getScheme(), cause.getMessage(), remedy(root.getScheme())));
    failure.initCause(cause);
    return failure;
  }

  static UnsupportedStoreException otherVersion(URI root, String artifact, Throwable cause) {
    UnsupportedStoreException failure =
        new UnsupportedStoreException(
            "Cannot open "
                + root
                + ": its connector is of another version ("
                + cause
                + "). Use "
                + artifact
                + ".");
    failure.initCause(cause);
    return failure;
  }

  private static String remedy(String scheme) {
    return switch (scheme) {
      case "s3", "s3n" -> "Write the location as s3a://bucket/path.";
      case "s3a" -> add("org.apache.hadoop:hadoop-aws");
      case "abfs", "abfss", "wasb", "wasbs" ->
          add("org.apache.hadoop:hadoop-azure, jackson-databind and commons-io");
      case "gs" -> add("com.google.cloud.bigdataoss:gcs-connector with the classifier shaded");
      case "adl" -> add("org.apache.hadoop:hadoop-azure-datalake");
      case "oss" -> add("org.apache.hadoop:hadoop-aliyun");
      case "hdfs", "webhdfs", "swebhdfs", "viewfs" ->
          "Add org.apache.hadoop:hadoop-client-api and hadoop-client-runtime to the class path.";
      default -> "Check the scheme's spelling. " + add("the jar of its Hadoop FileSystem");
    };
  }

  private static String add(String artifact) {
    return "Add "
        + artifact
        + " to the class path, beside org.apache.hadoop:hadoop-client-api and"
        + " hadoop-client-runtime.";
  }
}
