package dev.tidelog.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/**
 * Stands on loopback before a catalog, and mistreats some of the requests that ask for a version.
 */
final class LossyProxy implements AutoCloseable {
  enum Fault {
    NONE,
    REQUEST_LOST,
    REPLY_LOST,
    GATEWAY_TIMEOUT,
    SENT_TWICE,
    /** The connection breaks first, and the request arrives a moment later. */
    DELAYED
  }

  private final String server;
  private final HttpServer proxy;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Supplier<Fault> faults;
  final Map<Fault, Integer> counts = new ConcurrentHashMap<>();

  LossyProxy(String server, Supplier<Fault> faults) throws IOException {
    this.server = server;
    this.faults = faults;
    this.proxy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    proxy.createContext(
        "/",
        exchange -> {
          try (exchange) {
            handle(exchange);
          } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
          }
        });
    proxy.setExecutor(threads);
    proxy.start();
  }

  String url() {
    return "http://127.0.0.1:" + proxy.getAddress().getPort();
  }

  private void handle(HttpExchange exchange) throws IOException, InterruptedException {
    String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(server + exchange.getRequestURI()))
            .header("Authorization", exchange.getRequestHeaders().getFirst("Authorization"))
            .header("Content-Type", "application/json")
            .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofString(body))
            .build();
    Fault fault =
        body.contains("add-commit") || body.contains("MANAGED") ? faults.get() : Fault.NONE;
    counts.merge(fault, 1, Integer::sum);
    switch (fault) {
      case NONE -> answer(exchange, send(request));
      case REQUEST_LOST -> {}
      case REPLY_LOST -> send(request);
      case GATEWAY_TIMEOUT -> {
        send(request);
        exchange.sendResponseHeaders(504, -1);
      }
      case SENT_TWICE -> {
        send(request);
        answer(exchange, send(request));
      }
      case DELAYED -> {
        exchange.close();
        Thread.sleep(30);
        send(request);
      }
    }
  }

  private HttpResponse<byte[]> send(HttpRequest request) throws IOException, InterruptedException {
    return client.send(request, HttpResponse.BodyHandlers.ofByteArray());
  }

  private static void answer(HttpExchange exchange, HttpResponse<byte[]> reply) throws IOException {
    exchange.sendResponseHeaders(reply.statusCode(), reply.body().length);
    exchange.getResponseBody().write(reply.body());
  }

  @Override
  public void close() {
    proxy.stop(0);
    threads.shutdownNow();
  }
}
