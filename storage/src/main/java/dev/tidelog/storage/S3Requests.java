package dev.tidelog.storage;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.s3a.Invoker;
import org.apache.hadoop.fs.s3a.S3AFileSystem;
import org.apache.hadoop.fs.s3a.UnknownStoreException;
import org.apache.hadoop.fs.s3a.api.RequestFactory;
import org.apache.hadoop.fs.store.audit.AuditSpan;
import org.apache.hadoop.util.functional.CallableRaisingIOE;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * Single S3 requests, sent with the connector's client, encryption settings and retry policy.
 * Hadoop's own calls cannot list from a name, and add a HEAD or a LIST to most reads and deletes.
 */
final class S3Requests {
  private static final int FORBIDDEN = 403;
  private static final int CONFLICT = 409;
  private static final int PRECONDITION_FAILED = 412;
  private static final int RANGE_NOT_SATISFIABLE = 416;
  private static final int NOT_IMPLEMENTED = 501;
  private static final int MAX_CONFLICTS = 8;
  private static final long FIRST_PAUSE_MILLIS = 20;

  /** How a server answered a conditional create. */
  enum Outcome {
    CREATED,
    TAKEN,
    CONFLICTED,
    UNSUPPORTED
  }

  private final S3AFileSystem fs;
  private final S3Client client;
  private final RequestFactory factory;
  private final Invoker invoker;
  private final WaitNotices notices;

  S3Requests(S3AFileSystem fs, WaitNotices notices) {
    this.notices = notices;
    this.fs = fs;
    this.client = fs.getS3AInternals().getAmazonS3Client("Tidelog sends single requests");
    this.factory = fs.getRequestFactory();
    this.invoker = fs.createStoreContext().getInvoker();
  }

  Optional<HeadObjectResponse> head(String key) throws IOException {
    try {
      return Optional.of(
          send(
              "stat",
              key,
              () -> client.headObject(factory.newHeadObjectRequestBuilder(key).build())));
    } catch (NoSuchFileException missing) {
      return Optional.empty();
    }
  }

  /** Reads a range of at least one byte, or less of it at the object's end. */
  byte[] get(String key, long offset, int length) throws IOException {
    String range = "bytes=" + offset + "-" + (offset + length - 1);
    return send(
        "read",
        key,
        () -> {
          try {
            GetObjectRequest request = factory.newGetObjectRequestBuilder(key).range(range).build();
            return client.getObjectAsBytes(request).asByteArrayUnsafe();
          } catch (S3Exception e) {
            if (e.statusCode() == RANGE_NOT_SATISFIABLE) {
              return new byte[0];
            }
            throw e;
          }
        });
  }

  /** Streams an object from a position, provided that it still has the given tag. */
  ResponseInputStream<GetObjectResponse> stream(String key, long offset, @Nullable String tag)
      throws IOException {
    GetObjectRequest.Builder request = factory.newGetObjectRequestBuilder(key).ifMatch(tag);
    if (offset > 0) {
      request.range("bytes=" + offset + "-");
    }
    return send("read", key, () -> client.getObject(request.build()));
  }

  ListObjectsV2Response list(
      String prefix, @Nullable String startAfter, @Nullable String continuation, int limit)
      throws IOException {
    ListObjectsV2Request request =
        factory
            .newListObjectsV2RequestBuilder(prefix, "/", limit)
            .encodingType(EncodingType.URL)
            .startAfter(startAfter)
            .continuationToken(continuation)
            .build();
    return send("list", prefix, () -> client.listObjectsV2(request));
  }

  /**
   * Returns so many children of a prefix, or all that it has. A page may be short, or even empty.
   */
  List<String> firstKeys(String prefix, int count) throws IOException {
    List<String> keys = new ArrayList<>();
    String continuation = null;
    do {
      ListObjectsV2Response page = list(prefix, null, continuation, count);
      page.contents().forEach(object -> keys.add(object.key()));
      page.commonPrefixes().forEach(folder -> keys.add(folder.prefix()));
      continuation = continuationOf(page);
    } while (keys.size() < count && continuation != null);
    return keys;
  }

  /** Returns the token for the next page, or null after the last. */
  static @Nullable String continuationOf(ListObjectsV2Response page) throws IOException {
    if (!Boolean.TRUE.equals(page.isTruncated())) {
      return null;
    }
    if (page.nextContinuationToken() == null) {
      throw new IOException(
          "The server cut the listing of " + page.prefix() + " short and gave no token.");
    }
    return page.nextContinuationToken();
  }

  void put(String key, UploadBuffer bytes) throws IOException {
    PutObjectRequest request = fs.newPutObjectRequestBuilder(key, bytes.size(), false).build();
    send("write", key, () -> client.putObject(request, body(bytes)));
  }

  /** Creates an object unless it exists. A retry that meets its own first attempt sees TAKEN. */
  Outcome putIfAbsent(String key, UploadBuffer bytes) throws IOException {
    PutObjectRequest request =
        fs.newPutObjectRequestBuilder(key, bytes.size(), false).ifNoneMatch("*").build();
    for (int attempt = 0; attempt < MAX_CONFLICTS; attempt++) {
      Outcome outcome = send("create", key, attempt, () -> tryPut(request, bytes));
      if (outcome != Outcome.CONFLICTED) {
        return outcome;
      }
      // Another write of this key was in flight and may yet fail, so the name may still be free.
      pause(FIRST_PAUSE_MILLIS << attempt);
    }
    return Outcome.CONFLICTED;
  }

  void delete(String key) throws IOException {
    send(
        "delete",
        key,
        () -> client.deleteObject(factory.newDeleteObjectRequestBuilder(key).build()));
  }

  private Outcome tryPut(PutObjectRequest request, UploadBuffer bytes) {
    try {
      client.putObject(request, body(bytes));
      return Outcome.CREATED;
    } catch (S3Exception e) {
      return switch (e.statusCode()) {
        case PRECONDITION_FAILED -> Outcome.TAKEN;
        case CONFLICT -> Outcome.CONFLICTED;
        case NOT_IMPLEMENTED -> Outcome.UNSUPPORTED;
        default -> throw e;
      };
    }
  }

  private static RequestBody body(UploadBuffer bytes) {
    return RequestBody.fromContentProvider(bytes::open, bytes.size(), "application/octet-stream");
  }

  private <T> T send(String action, String key, CallableRaisingIOE<T> request) throws IOException {
    return send(action, key, 0, request);
  }

  private <T> T send(String action, String key, int earlierAttempts, CallableRaisingIOE<T> request)
      throws IOException {
    String location = fs.getUri() + "/" + key;
    AtomicInteger failures = new AtomicInteger(earlierAttempts);
    Invoker.Retried report =
        (text, failure, retries, idempotent) ->
            notices.retrying(
                action,
                location,
                failures.incrementAndGet(),
                String.valueOf(
                    Objects.requireNonNullElse(failure.getCause(), failure).getMessage()));
    AuditSpan span = fs.createSpan("tidelog_" + action, key, null);
    try (span) {
      return invoker.retry(action, location, true, report, request);
    } catch (FileNotFoundException e) {
      throw new NoSuchFileException(location);
    } catch (UnknownStoreException e) {
      throw new IOException(
          "The bucket " + fs.getUri() + " does not exist. Check its name and fs.s3a.endpoint.", e);
    } catch (IOException e) {
      if (!(e.getCause() instanceof S3Exception answer)
          || !RefusedException.isRefusal(answer.statusCode())) {
        throw e;
      }
      // The connector's own message repeats the path and adds the request's ids.
      boolean onlyAttempt = failures.get() == 0 && Objects.equals(answer.numAttempts(), 1);
      throw RefusedException.of("S3", answer.statusCode(), reason(answer), onlyAttempt, e);
    }
  }

  /** The answer to a HEAD has no body, and so no code. */
  private static String reason(S3Exception answer) {
    AwsErrorDetails details = answer.awsErrorDetails();
    if (details == null || details.errorCode() == null) {
      return answer.statusCode() == FORBIDDEN ? "Forbidden" : "with no reason";
    }
    return details.errorCode()
        + (details.errorMessage() == null ? "" : ": " + details.errorMessage());
  }

  private static void pause(long atMostMillis) throws InterruptedIOException {
    try {
      Thread.sleep(ThreadLocalRandom.current().nextLong(atMostMillis / 2, atMostMillis));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while waiting to retry a write.");
    }
  }
}
