package dev.tidelog.conformance.stores;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.http.SdkHttpRequest;

/** Records every HTTP request that this JVM's S3 clients send, retries included. */
public final class SentRequests implements ExecutionInterceptor {
  private static final List<Request> SENT = new ArrayList<>();

  /**
   * One request.
   *
   * @param kind the HTTP method, or LIST
   * @param detail the range of a read, or the key after which a listing starts
   */
  record Request(String kind, String path, String detail) {}

  /** Returns the requests that were sent while some work ran. */
  static List<Request> during(Runnable work) {
    synchronized (SENT) {
      SENT.clear();
    }
    work.run();
    synchronized (SENT) {
      return List.copyOf(SENT);
    }
  }

  /** Returns how many requests of each kind some work sent. */
  static Map<String, Long> countDuring(Runnable work) {
    return during(work).stream()
        .collect(Collectors.groupingBy(Request::kind, TreeMap::new, Collectors.counting()));
  }

  @Override
  public void beforeTransmission(Context.BeforeTransmission context, ExecutionAttributes unused) {
    SdkHttpRequest http = context.httpRequest();
    Request request =
        http.rawQueryParameters().containsKey("list-type")
            ? new Request(
                "LIST",
                http.firstMatchingRawQueryParameter("prefix").orElse(""),
                http.firstMatchingRawQueryParameter("start-after").orElse(""))
            : new Request(
                http.method().name(),
                http.encodedPath(),
                http.firstMatchingHeader("Range").orElse(""));
    synchronized (SENT) {
      SENT.add(request);
    }
  }
}
