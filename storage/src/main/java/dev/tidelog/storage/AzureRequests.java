package dev.tidelog.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URI;
import java.net.URL;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.azurebfs.AzureBlobFileSystem;
import org.apache.hadoop.fs.azurebfs.constants.FSOperationType;
import org.apache.hadoop.fs.azurebfs.contracts.exceptions.AbfsRestOperationException;
import org.apache.hadoop.fs.azurebfs.extensions.SASTokenProvider;
import org.apache.hadoop.fs.azurebfs.services.AbfsBlobClient;
import org.apache.hadoop.fs.azurebfs.services.AbfsClient;
import org.apache.hadoop.fs.azurebfs.services.AbfsHttpHeader;
import org.apache.hadoop.fs.azurebfs.services.AbfsHttpOperation;
import org.apache.hadoop.fs.azurebfs.services.AbfsRestOperation;
import org.apache.hadoop.fs.azurebfs.services.AbfsRestOperationType;
import org.apache.hadoop.fs.azurebfs.services.AbfsUriQueryBuilder;
import org.apache.hadoop.fs.azurebfs.utils.EncryptionType;
import org.apache.hadoop.fs.azurebfs.utils.TracingContext;
import org.apache.hadoop.fs.azurebfs.utils.TracingHeaderFormat;
import org.jspecify.annotations.Nullable;

/**
 * Single requests to Azure's Blob service, sent with the connector's credentials and retry policy.
 * The connector itself creates an empty blob and then fills it, so a reader could see half a
 * commit. It has no public way to send another request, so three of its methods are called by
 * reflection.
 */
final class AzureRequests {
  private static final int NOT_FOUND = 404;
  private static final int CONFLICT = 409;
  private static final int PRECONDITION_FAILED = 412;
  private static final int RANGE_NOT_SATISFIABLE = 416;

  /** What a read found: so many bytes, of a blob with this size and tag. */
  record Range(int length, long blobSize, @Nullable String tag) {}

  private final URI root;
  private final AbfsBlobClient client;
  private final Method addSignature;
  private final Method createUrl;
  private final Method createOperation;

  AzureRequests(URI root, FileSystem fs) throws UnsupportedStoreException {
    this.root = root;
    this.client = ((AzureBlobFileSystem) fs).getAbfsStore().getClientHandler().getBlobClient();
    this.addSignature =
        method("appendSASTokenToQuery", String.class, String.class, AbfsUriQueryBuilder.class);
    this.createUrl = method("createRequestUrl", String.class, String.class);
    this.createOperation =
        method(
            "getAbfsRestOperation",
            AbfsRestOperationType.class,
            String.class,
            URL.class,
            List.class,
            byte[].class,
            int.class,
            int.class,
            String.class);
  }

  /** Tells whether the connector sends keys of the user's own, which these requests would lack. */
  boolean usesOwnKeys() {
    return client.getEncryptionType() != EncryptionType.NONE;
  }

  /** Returns the blob at a path. One that the connector made to mark a folder is a folder. */
  Optional<Entry> head(String path) throws IOException {
    try {
      AbfsHttpOperation reply =
          new Request(AbfsRestOperationType.GetBlobProperties, "HEAD", path).send();
      boolean marker =
          Boolean.parseBoolean(reply.getResponseHeaderIgnoreCase("x-ms-meta-hdi_isfolder"));
      return Optional.of(
          new Entry(
              path,
              marker ? Entry.Kind.FOLDER : Entry.Kind.FILE,
              Long.parseLong(reply.getResponseHeaderIgnoreCase("Content-Length")),
              DateTimeFormatter.RFC_1123_DATE_TIME.parse(
                  reply.getResponseHeaderIgnoreCase("Last-Modified"), Instant::from)));
    } catch (NoSuchFileException missing) {
      return Optional.empty();
    }
  }

  /**
   * Reads a range of at least one byte, or less of it at the end, if the blob still has the tag.
   */
  Range get(String path, long position, byte[] target, int offset, int length, @Nullable String tag)
      throws IOException {
    Request request =
        new Request(AbfsRestOperationType.GetBlob, "GET", path)
            .header("Range", "bytes=" + position + "-" + (position + length - 1));
    if (tag != null) {
      request.header("If-Match", tag);
    }
    AbfsHttpOperation reply = request.expecting(RANGE_NOT_SATISFIABLE).send(target, offset, length);
    if (reply.getStatusCode() == RANGE_NOT_SATISFIABLE) {
      return new Range(0, position, tag);
    }
    String range = String.valueOf(reply.getResponseHeaderIgnoreCase("Content-Range"));
    if (!range.matches("bytes " + position + "-\\d+/\\d+")) {
      throw new IOException("Azure answered a read of " + root + path + " with the range " + range);
    }
    long size = Long.parseLong(range.substring(range.indexOf('/') + 1));
    if (reply.getBytesReceived() != Math.min(length, size - position)) {
      throw new IOException("The connection broke during a read of " + root + path);
    }
    return new Range(
        (int) reply.getBytesReceived(), size, reply.getResponseHeaderIgnoreCase("ETag"));
  }

  /** Writes a blob in one request. The result is false if it had to be new and was not. */
  boolean put(String path, UploadBuffer content, boolean mustBeNew) throws IOException {
    Request request =
        new Request(AbfsRestOperationType.PutBlob, "PUT", path)
            .header("x-ms-blob-type", "BlockBlob");
    return publish(request, content.array(), content.size(), mustBeNew);
  }

  /** Sends a block, which no reader sees until {@link #putBlockList} names it. */
  void putBlock(String path, String id, UploadBuffer block) throws IOException {
    new Request(AbfsRestOperationType.PutBlock, "PUT", path)
        .query("comp", "block")
        .query("blockid", id)
        .send(block.array(), 0, block.size());
  }

  boolean putBlockList(String path, List<String> ids, boolean mustBeNew) throws IOException {
    byte[] xml =
        ids.stream()
            .map(id -> "<Latest>" + id + "</Latest>")
            .collect(
                Collectors.joining(
                    "", "<?xml version=\"1.0\" encoding=\"utf-8\"?><BlockList>", "</BlockList>"))
            .getBytes(UTF_8);
    Request request =
        new Request(AbfsRestOperationType.PutBlockList, "PUT", path).query("comp", "blocklist");
    return publish(request, xml, xml.length, mustBeNew);
  }

  /** Deletes a blob, and tells whether it was there. */
  boolean delete(String path) throws IOException {
    try {
      new Request(AbfsRestOperationType.DeleteBlob, "DELETE", path).send();
      return true;
    } catch (NoSuchFileException missing) {
      return false;
    }
  }

  private static boolean publish(Request request, byte[] body, int length, boolean mustBeNew)
      throws IOException {
    request.header("x-ms-blob-content-type", "application/octet-stream");
    if (mustBeNew) {
      request.header("If-None-Match", "*").expecting(CONFLICT, PRECONDITION_FAILED);
    }
    int status = request.send(body, 0, length).getStatusCode();
    return status != CONFLICT && status != PRECONDITION_FAILED;
  }

  private Method method(String name, Class<?>... parameters) throws UnsupportedStoreException {
    try {
      Method method = AbfsClient.class.getDeclaredMethod(name, parameters);
      method.setAccessible(true);
      return method;
    } catch (NoSuchMethodException e) {
      throw Connectors.otherVersion(root, "org.apache.hadoop:hadoop-azure 3.5.0", e);
    }
  }

  private Object call(Method method, @Nullable Object... arguments) throws IOException {
    try {
      return method.invoke(client, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  private final class Request {
    private final AbfsRestOperationType type;
    private final String method;
    private final String path;
    private final List<AbfsHttpHeader> headers = client.createDefaultHeaders();
    private final AbfsUriQueryBuilder query = new AbfsUriQueryBuilder();
    private List<Integer> expected = List.of();

    Request(AbfsRestOperationType type, String method, String path) throws IOException {
      this.type = type;
      this.method = method;
      this.path = Locations.requireInside(path);
    }

    Request header(String name, String value) {
      headers.add(new AbfsHttpHeader(name, value));
      return this;
    }

    Request query(String name, String value) {
      query.addQuery(name, value);
      return this;
    }

    /** Names the statuses that are answers, and not failures. */
    Request expecting(Integer... statuses) {
      expected = List.of(statuses);
      return this;
    }

    AbfsHttpOperation send() throws IOException {
      return send(null, 0, 0);
    }

    /** Sends the bytes with a PUT, and fills them with a GET. */
    AbfsHttpOperation send(byte @Nullable [] bytes, int offset, int length) throws IOException {
      String blob = root.getPath() + path;
      String right =
          switch (method) {
            case "PUT" -> SASTokenProvider.WRITE_OPERATION;
            case "DELETE" -> SASTokenProvider.DELETE_OPERATION;
            default -> SASTokenProvider.READ_OPERATION;
          };
      if (method.equals("PUT")) {
        header("Content-Length", Integer.toString(length));
      }
      Object signature = call(addSignature, blob, right, query);
      Object url = call(createUrl, blob, query.toString());
      AbfsRestOperation operation =
          (AbfsRestOperation)
              call(createOperation, type, method, url, headers, bytes, offset, length, signature);
      try {
        FSOperationType kind = method.equals("PUT") ? FSOperationType.WRITE : FSOperationType.READ;
        operation.execute(
            new TracingContext("", "tidelog", kind, TracingHeaderFormat.ALL_ID_FORMAT, null));
      } catch (AbfsRestOperationException e) {
        if (!expected.contains(e.getStatusCode())) {
          throw failure(operation, e);
        }
      }
      return operation.getResult();
    }

    private IOException failure(AbfsRestOperation operation, AbfsRestOperationException e) {
      if (!RefusedException.isRefusal(e.getStatusCode()) || !operation.hasResult()) {
        return e;
      }
      String code =
          Objects.requireNonNullElse(
              operation.getResult().getResponseHeaderIgnoreCase("x-ms-error-code"),
              "with no reason");
      if (code.equals("ContainerNotFound")) {
        return new IOException("The container of " + root + " does not exist. Check its name.", e);
      }
      return e.getStatusCode() == NOT_FOUND
          ? new NoSuchFileException(root + path)
          : RefusedException.of(
              "Azure", e.getStatusCode(), code, !operation.isARetriedRequest(), e);
    }
  }
}
