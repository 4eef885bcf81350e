package dev.tidelog.unity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.storage.Stores;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * Requests to one server. The token goes into a header and nowhere else: redirects are not
 * followed, it is cut out of whatever the server says, and no error has a cause that could hold it.
 */
final class DeltaApi {
  private static final String SERVER_ROOT = "/api/2.1/unity-catalog";
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(30);
  private static final int READ_TRIES = 4;
  private static final Duration FIRST_PAUSE = Duration.ofMillis(50);
  private static final int MAX_REPLY_BYTES = 64 << 20;
  private static final int MAX_QUOTED = 500;

  /**
   * A reply of any status.
   *
   * @param body empty if it was no JSON object, as from a proxy
   * @param errorType such as {@code NoSuchTableException}, or "" if the API itself gave no error
   * @param problem the status and the server's words, fit for a message
   */
  record Reply(int status, JsonObject body, String errorType, String problem) {
    boolean isOk() {
      return status / 100 == 2 && !body.members().isEmpty();
    }

    /** Tells whether the request certainly took no effect. */
    boolean isRefusal() {
      return status >= 300 && status < 500 && status != 408;
    }
  }

  private final String server;
  private final HttpClient client;
  private final Supplier<String> tokens;
  private final Duration timeout;

  private DeltaApi(String server, HttpClient client, Supplier<String> tokens, Duration timeout) {
    this.server = server;
    this.client = client;
    this.tokens = tokens;
    this.timeout = timeout;
  }

  static DeltaApi at(String url) {
    if (!isPlainUrl(url)) {
      // The URL is not quoted, since what is wrong with it may be a credential.
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "The catalog's URL is not like https://host:port. Give it without a login or a query, and give a token apart from it.");
    }
    HttpClient client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(10))
            .build();
    return new DeltaApi(
        url.replaceFirst("(" + Pattern.quote(SERVER_ROOT) + ")?/*$", ""),
        client,
        () -> "",
        DEFAULT_TIMEOUT);
  }

  private static boolean isPlainUrl(String url) {
    try {
      URI uri = new URI(url);
      return url.matches("(?i)https?://.*")
          && uri.getHost() != null
          && uri.getPort() <= 0xFFFF
          && uri.getRawUserInfo() == null
          && uri.getRawQuery() == null
          && uri.getRawFragment() == null;
    } catch (URISyntaxException malformed) {
      return false;
    }
  }

  DeltaApi withToken(Supplier<String> newTokens) {
    return new DeltaApi(server, client, newTokens, timeout);
  }

  DeltaApi withTimeout(Duration newTimeout) {
    return new DeltaApi(server, client, tokens, newTimeout);
  }

  /** Sends a request that is safe to repeat, again while the server is busy or does not answer. */
  Reply repeating(String path, @Nullable JsonObject body) {
    for (int tries = 1; ; tries++) {
      try {
        Reply reply = once(path, body);
        if (tries == READ_TRIES || reply.isOk() || (reply.isRefusal() && reply.status() != 429)) {
          return reply;
        }
      } catch (TidelogException failure) {
        if (failure.code() == ErrorCode.INVALID_INPUT) {
          throw failure;
        } else if (tries == READ_TRIES || Thread.currentThread().isInterrupted()) {
          throw new TidelogException(ErrorCode.STORAGE_FAILURE, failure.getMessage());
        }
      }
      LockSupport.parkNanos(FIRST_PAUSE.toNanos() << tries);
    }
  }

  /**
   * Sends a GET, or with a body a POST. Without a reply it fails with {@code OUTCOME_UNKNOWN},
   * unless the request cannot have left.
   */
  Reply once(String path, @Nullable JsonObject body) {
    String token = tokens.get().strip();
    ByteArrayOutputStream received = new ByteArrayOutputStream();
    CompletableFuture<HttpResponse<Void>> exchange =
        client.sendAsync(
            request(path, body, token),
            HttpResponse.BodyHandlers.ofByteArrayConsumer(
                piece ->
                    piece.ifPresent(
                        bytes -> {
                          if (received.size() + bytes.length > MAX_REPLY_BYTES) {
                            throw new IllegalStateException(
                                "the reply is over " + (MAX_REPLY_BYTES >> 20) + " MB");
                          }
                          received.writeBytes(bytes);
                        })));
    try {
      // The client's own timeout ends with the headers, and a reply can stall after them.
      int status = exchange.get(timeout.toMillis(), TimeUnit.MILLISECONDS).statusCode();
      return reply(status, received.toString(UTF_8), token);
    } catch (ExecutionException failure) {
      Throwable cause = requireNonNull(failure.getCause());
      boolean neverLeft =
          cause instanceof ConnectException
              || cause instanceof HttpConnectTimeoutException
              || cause instanceof SSLHandshakeException;
      throw unanswered(
          neverLeft ? ErrorCode.STORAGE_FAILURE : ErrorCode.OUTCOME_UNKNOWN,
          quoted(cause.toString(), token));
    } catch (TimeoutException late) {
      throw unanswered(ErrorCode.OUTCOME_UNKNOWN, "waited " + timeout.toMillis() + " ms");
    } catch (InterruptedException interrupt) {
      Thread.currentThread().interrupt();
      throw unanswered(ErrorCode.OUTCOME_UNKNOWN, "interrupted");
    } finally {
      exchange.cancel(true);
    }
  }

  private HttpRequest request(String path, @Nullable JsonObject body, String token) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(server + SERVER_ROOT + "/delta/v1" + path))
            .header("Accept", "application/json")
            .header("User-Agent", "Tidelog");
    if (!token.chars().allMatch(c -> c > ' ' && c <= '~')) {
      // The client's own refusal would quote the header.
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "The token for "
              + this
              + " holds a blank or a character that no token has. Give the token alone, without 'Bearer'.");
    }
    if (!token.isEmpty()) {
      request.header("Authorization", "Bearer " + token);
    }
    if (body != null) {
      request
          .header("Content-Type", "application/json")
          .POST(HttpRequest.BodyPublishers.ofString(body.toJson()));
    }
    return request.build();
  }

  private static Reply reply(int status, String text, String token) {
    JsonObject body;
    try {
      body = Json.parseObject(text);
    } catch (IOException notJson) {
      body = JsonObject.EMPTY;
    }
    // A refused token is answered before the Delta API is reached, with a message at the top.
    String message =
        Objects.requireNonNullElse(
            body.object("error").text("message"),
            Objects.requireNonNullElse(
                body.text("message"), "not a reply of Unity Catalog's Delta API"));
    return new Reply(
        status,
        body,
        Objects.requireNonNullElse(body.object("error").text("type"), ""),
        "HTTP " + status + ": " + quoted(message, token));
  }

  private static String quoted(String text, String token) {
    String hidden = Stores.redact(token.isEmpty() ? text : text.replace(token, "***"));
    return hidden.length() > MAX_QUOTED ? hidden.substring(0, MAX_QUOTED) + "..." : hidden;
  }

  private TidelogException unanswered(ErrorCode code, String reason) {
    return new TidelogException(
        code,
        "There is no reply from "
            + this
            + " ("
            + reason
            + "). Check its URL and the connection, then try again.");
  }

  /** Returns the error for a reply that has no meaning of its own, such as "open a.b.c". */
  TidelogException failure(String action, Reply reply) {
    String what = "Could not " + action + " in " + this + " (" + reply.problem() + "). ";
    if (reply.status() == 401 || reply.status() == 403) {
      return new TidelogException(
          ErrorCode.STORAGE_FAILURE, what + "Check the token and its privileges.");
    } else if (reply.errorType().startsWith("NoSuch")) {
      return new TidelogException(
          ErrorCode.NOT_A_TABLE,
          what + "Check the name. For a local folder, start with ./ instead.");
    } else if (reply.errorType().startsWith("AlreadyExists")) {
      return new TidelogException(
          ErrorCode.TABLE_EXISTS, what + "Open it, or choose another name.");
    } else if (reply.errorType().startsWith("Unsupported")) {
      return new TidelogException(
          ErrorCode.UNSUPPORTED_FEATURE, what + "Use an engine that supports it.");
    } else if (reply.status() == 400 && !reply.errorType().isEmpty()) {
      return new TidelogException(
          ErrorCode.INVALID_INPUT, what + "Change what the catalog objects to.");
    }
    return new TidelogException(
        ErrorCode.STORAGE_FAILURE, what + "Check its URL and the server, then try again.");
  }

  @Override
  public String toString() {
    return "the catalog at " + server;
  }
}
