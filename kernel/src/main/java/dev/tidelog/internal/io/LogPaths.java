package dev.tidelog.internal.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns the URIs by which a log names files into one spelling each. A <em>plain path</em> is
 * decoded. Inside the table it is relative to the root; outside it is {@code /x} on local disk and
 * {@code scheme://host/x} elsewhere.
 */
public final class LogPaths {
  private static final Pattern ABSOLUTE =
      Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]*):(?://([^/]*))?(/.*)", Pattern.DOTALL);
  private static final String UNESCAPED = "-._~!$&'()*+,;=@/";

  private final String origin;
  private final String rootPath;

  public LogPaths(URI root) {
    this.origin = origin(root.getScheme(), root.getRawAuthority());
    String path = normalize(root.getPath());
    this.rootPath = path.endsWith("/") ? path : path + "/";
  }

  /** Returns the plain path of a file that the log names. */
  public String plain(String logPath) {
    if (isAlreadyPlain(logPath)) {
      return logPath;
    }
    Matcher uri = ABSOLUTE.matcher(logPath);
    boolean qualified = uri.matches();
    String from = qualified ? origin(uri.group(1), uri.group(2)) : origin;
    if (from.endsWith("://") && origin.startsWith(from)) {
      from = origin;
    }
    String decoded = decode(qualified ? uri.group(3) : logPath);
    String path = normalize(decoded.startsWith("/") ? decoded : rootPath + decoded);
    return from.equals(origin) && path.startsWith(rootPath)
        ? path.substring(rootPath.length())
        : from + path;
  }

  /** Tells whether a plain path lies outside the table. */
  public static boolean isOutside(String plainPath) {
    return plainPath.startsWith("/") || plainPath.contains("://");
  }

  /** Tells whether a plain path is on the table's own scheme and host. */
  boolean sharesOrigin(String plainPath) {
    return plainPath.startsWith(origin + "/");
  }

  /** Tells whether the log names a file in a way that does not move with the table. */
  public static boolean isAbsolute(String logPath) {
    return logPath.startsWith("/")
        || (logPath.indexOf(':') > 0 && ABSOLUTE.matcher(logPath).matches());
  }

  /** Returns the form in which the log names a plain path. */
  public static String encode(String plainPath) {
    int host = plainPath.indexOf("://");
    int start = host < 0 ? 0 : Math.max(0, plainPath.indexOf('/', host + 3));
    StringBuilder uri =
        new StringBuilder(plainPath.startsWith("/") ? "file:" : plainPath.substring(0, start));
    for (byte b : plainPath.substring(start).getBytes(UTF_8)) {
      if (b > 0 && (Character.isLetterOrDigit(b) || UNESCAPED.indexOf(b) >= 0)) {
        uri.append((char) b);
      } else {
        uri.append('%').append(HexFormat.of().withUpperCase().toHexDigits(b));
      }
    }
    return uri.toString();
  }

  /** Decodes once. A plus sign, and a percent sign that starts no escape, stand for themselves. */
  public static String decode(String text) {
    if (text.indexOf('%') < 0) {
      return text;
    }
    byte[] bytes = text.getBytes(UTF_8);
    int length = 0;
    int at = 0;
    while (at < bytes.length) {
      boolean escape =
          bytes[at] == '%'
              && at + 2 < bytes.length
              && HexFormat.isHexDigit(bytes[at + 1])
              && HexFormat.isHexDigit(bytes[at + 2]);
      bytes[length++] =
          escape
              ? (byte)
                  (HexFormat.fromHexDigit(bytes[at + 1]) << 4
                      | HexFormat.fromHexDigit(bytes[at + 2]))
              : bytes[at];
      at += escape ? 3 : 1;
    }
    return new String(bytes, 0, length, UTF_8);
  }

  private static boolean isAlreadyPlain(String path) {
    return !path.isEmpty()
        && path.charAt(0) != '/'
        && path.charAt(0) != '.'
        && !path.endsWith("/")
        && path.indexOf('%') < 0
        && path.indexOf(':') < 0
        && !path.contains("//")
        && !path.contains("/.");
  }

  /** Returns "" for local disk, else the scheme and host. The three S3 schemes name one store. */
  private static String origin(@Nullable String scheme, @Nullable String authority) {
    String name = scheme == null ? "file" : scheme.toLowerCase(Locale.ROOT);
    String host = authority == null ? "" : authority;
    if (name.equals("file") && (host.isEmpty() || host.equals("localhost"))) {
      return "";
    }
    return (name.equals("s3") || name.equals("s3n") ? "s3a" : name) + "://" + host;
  }

  private static String normalize(String absolutePath) {
    Deque<String> parts = new ArrayDeque<>();
    for (String part : absolutePath.split("/", -1)) {
      if (part.equals("..")) {
        parts.pollLast();
      } else if (!part.isEmpty() && !part.equals(".")) {
        parts.add(part);
      }
    }
    return "/" + String.join("/", parts);
  }
}
