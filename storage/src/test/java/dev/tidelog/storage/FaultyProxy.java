package dev.tidelog.storage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Stands on loopback in front of the test's S3 server, records requests, and spoils some. */
final class FaultyProxy implements AutoCloseable {
  enum Fault {
    NONE,
    CONFLICT,
    THROTTLE,
    NOT_IMPLEMENTED,
    BAD_REQUEST,
    FORBIDDEN,
    /** A listing that is cut short before its first key. */
    EMPTY_PAGE,
    /** The end of a listing, with one key. */
    LAST_PAGE,
    /** The server carries the request out, and its reply never arrives. */
    LOSE_REPLY,
    /** Reports success where the condition failed, as a server that ignores it would. */
    IGNORE_CONDITION,
    CUT_BODY
  }

  private static final String EMPTY_PAGE_XML =
      "<ListBucketResult><IsTruncated>true</IsTruncated><NextContinuationToken>YQ==</NextContinuationToken></ListBucketResult>";

  private static final String LAST_PAGE_XML =
      "<ListBucketResult><IsTruncated>false</IsTruncated><Contents><Key>f</Key></Contents></ListBucketResult>";

  private final URI upstream;
  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Queue<Fault> script = new ConcurrentLinkedQueue<>();
  private final Queue<String> requests = new ConcurrentLinkedQueue<>();

  FaultyProxy(URI upstream) throws IOException {
    this.upstream = upstream;
    System.setProperty("sun.net.httpserver.nodelay", "true");
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::serve);
    server.setExecutor(threads);
    server.start();
  }

  String endpoint() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Gives the next requests one fault each. */
  void inject(Fault... faults) {
    script.addAll(List.of(faults));
  }

  /** Returns the methods of the requests since the last call, with LIST for a listing. */
  List<String> drain() {
    List<String> seen = new ArrayList<>(requests);
    requests.clear();
    return seen;
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] body = exchange.getRequestBody().readAllBytes();
      boolean listing = exchange.getRequestURI().toString().contains("list-type=");
      requests.add(listing ? "LIST" : exchange.getRequestMethod());
      Fault scripted = script.poll();
      Fault fault = scripted == null ? Fault.NONE : scripted;
      switch (fault) {
        case CONFLICT -> refuse(exchange, 409, "ConditionalRequestConflict");
        case THROTTLE -> refuse(exchange, 503, "SlowDown");
        case NOT_IMPLEMENTED -> refuse(exchange, 501, "NotImplemented");
        case BAD_REQUEST -> refuse(exchange, 400, "InvalidRequest");
        case FORBIDDEN -> refuse(exchange, 403, "AccessDenied");
        case EMPTY_PAGE -> answer(exchange, 200, EMPTY_PAGE_XML);
        case LAST_PAGE -> answer(exchange, 200, LAST_PAGE_XML);
        case LOSE_REPLY -> forward(exchange, body);
        case IGNORE_CONDITION -> {
          forward(exchange, body);
          exchange.sendResponseHeaders(200, -1);
        }
        case NONE, CUT_BODY -> relay(exchange, forward(exchange, body), fault);
      }
    }
  }

  private static void refuse(HttpExchange exchange, int status, String code) throws IOException {
    answer(exchange, status, "<Error><Code>" + code + "</Code></Error>");
  }

  private static void answer(HttpExchange exchange, int status, String text) throws IOException {
    byte[] xml = text.getBytes(ISO_8859_1);
    exchange.sendResponseHeaders(status, xml.length);
    exchange.getResponseBody().write(xml);
  }

  /** Keeps the signed headers as they are. HTTP/1.0 gets a reply that is not chunked. */
  private String forward(HttpExchange exchange, byte[] body) throws IOException {
    StringBuilder head =
        new StringBuilder(
            exchange.getRequestMethod() + " " + exchange.getRequestURI() + " HTTP/1.0\r\n");
    exchange
        .getRequestHeaders()
        .forEach(
            (name, values) -> {
              if (!name.equalsIgnoreCase("Connection") && !name.equalsIgnoreCase("Expect")) {
                head.append(name).append(": ").append(String.join(",", values)).append("\r\n");
              }
            });
    try (Socket socket = new Socket(upstream.getHost(), upstream.getPort())) {
      // In one piece: a server that answers before it has read the body resets the connection.
      String request = head + "\r\n" + new String(body, ISO_8859_1);
      socket.getOutputStream().write(request.getBytes(ISO_8859_1));
      return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
    }
  }

  private static void relay(HttpExchange exchange, String reply, Fault fault) throws IOException {
    int end = reply.indexOf("\r\n\r\n");
    reply
        .substring(0, end)
        .lines()
        .skip(1)
        .map(line -> line.split(": ?", 2))
        .forEach(header -> exchange.getResponseHeaders().add(header[0], header[1]));
    byte[] body = reply.substring(end + 4).getBytes(ISO_8859_1);
    exchange.sendResponseHeaders(
        Integer.parseInt(reply.substring(9, 12)), body.length == 0 ? -1 : body.length);
    if (body.length > 0) {
      exchange
          .getResponseBody()
          .write(body, 0, fault == Fault.CUT_BODY ? body.length / 2 : body.length);
    }
    if (fault == Fault.CUT_BODY) {
      exchange.getResponseBody().flush();
      throw new IOException("The server drops a connection whose handler fails.");
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
