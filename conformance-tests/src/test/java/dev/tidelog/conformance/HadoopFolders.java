package dev.tidelog.conformance;

import java.net.URI;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** Local folders under a scheme of their own, which sends Tidelog through its Hadoop store. */
public final class HadoopFolders extends RawLocalFileSystem {
  static final String SCHEME = "folders";

  @Override
  public URI getUri() {
    return URI.create(SCHEME + ":///");
  }

  @Override
  public String getScheme() {
    return SCHEME;
  }

  /** Without Hadoop's native library this would start a process for each new file. */
  @Override
  public void setPermission(
      org.apache.hadoop.fs.Path path, org.apache.hadoop.fs.permission.FsPermission permission) {}
}
