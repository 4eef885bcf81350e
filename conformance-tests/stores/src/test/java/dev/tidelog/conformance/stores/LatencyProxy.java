package dev.tidelog.conformance.stores;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Stands on loopback in front of an object store, delays each request, and records it. It passes
 * the bytes on as they are, so signatures hold and bodies of any size stream.
 */
final class LatencyProxy implements AutoCloseable {
  private static final Pattern LENGTH = Pattern.compile("(?im)^content-length: *(\\d+)");
  private static final Pattern RANGE = Pattern.compile("(?im)^range: *(\\S+)");

  private final URI upstream;
  private final ServerSocket listener = new ServerSocket(0, 1024, InetAddress.getLoopbackAddress());
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "latency-proxy");
            thread.setDaemon(true);
            return thread;
          });
  private final Queue<Traffic.Request> answered = new ConcurrentLinkedQueue<>();
  private final Waves waves = new Waves();
  private volatile Step delay = () -> {};

  LatencyProxy(String upstream) throws IOException {
    this.upstream = URI.create(upstream);
    run(
        () -> {
          while (!listener.isClosed()) {
            Socket client = listener.accept();
            run(() -> serve(client));
          }
        });
  }

  String endpoint() {
    return "http://127.0.0.1:" + listener.getLocalPort();
  }

  /** Runs some work with the store so far away, and returns what it sent. */
  Traffic during(Duration roundTrip, Runnable work) {
    return record(() -> Thread.sleep(roundTrip.toMillis()), work);
  }

  /** Runs some work with its requests answered in {@link Waves}, and returns what it sent. */
  Traffic inWaves(Runnable work) {
    return record(waves::awaitNext, work);
  }

  private Traffic record(Step beforeEachRequest, Runnable work) {
    answered.clear();
    delay = beforeEachRequest;
    long start = System.nanoTime();
    try {
      work.run();
      return new Traffic(List.copyOf(answered), Duration.ofNanos(System.nanoTime() - start));
    } finally {
      delay = () -> {};
    }
  }

  private void serve(Socket client) throws IOException, InterruptedException {
    try (client;
        Socket server = new Socket(upstream.getHost(), upstream.getPort())) {
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      AtomicReference<Traffic.Request> open = new AtomicReference<>();
      run(() -> relayReplies(server, client, open));
      InputStream in = new BufferedInputStream(client.getInputStream());
      byte[] buffer = new byte[16 << 10];
      while (true) {
        String head = readHead(in);
        String[] line = head.split(" ", 3);
        Matcher range = RANGE.matcher(head);
        Matcher length = LENGTH.matcher(head);
        open.set(
            new Traffic.Request(
                line[1].contains("list-type=") ? "LIST" : line[0],
                line[1],
                range.find() ? range.group(1) : "",
                System.nanoTime(),
                0));
        delay.run();
        server.getOutputStream().write(head.getBytes(ISO_8859_1));
        for (long left = length.find() ? Long.parseLong(length.group(1)) : 0; left > 0; ) {
          int count = in.read(buffer, 0, (int) Math.min(buffer.length, left));
          if (count < 0) {
            throw new EOFException();
          }
          server.getOutputStream().write(buffer, 0, count);
          left -= count;
        }
      }
    }
  }

  /** A request counts as answered just before the client can see the first byte of the reply. */
  private void relayReplies(Socket server, Socket client, AtomicReference<Traffic.Request> open)
      throws IOException {
    try (client) {
      byte[] buffer = new byte[16 << 10];
      for (int count; (count = server.getInputStream().read(buffer)) >= 0; ) {
        Traffic.Request request = open.getAndSet(null);
        if (request != null) {
          answered.add(request.answeredAt(System.nanoTime()));
          waves.answered();
        }
        client.getOutputStream().write(buffer, 0, count);
      }
    }
  }

  private static String readHead(InputStream in) throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException();
      }
      head.append((char) next);
    }
    return head.toString();
  }

  private interface Step {
    void run() throws IOException, InterruptedException;
  }

  private void run(Step pump) {
    threads.execute(
        () -> {
          try {
            pump.run();
          } catch (IOException | InterruptedException connectionEnded) {
            // Either side may hang up at any time, and the other then sees that.
          }
        });
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
  }
}
