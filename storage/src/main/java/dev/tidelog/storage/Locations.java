package dev.tidelog.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HexFormat;
import java.util.Locale;

/** The spelling of roots and of the paths beneath them. */
final class Locations {
  private static final String UNESCAPED = "/-_.~!$&'()*+,;=:@";

  private Locations() {}

  static boolean isLocal(URI root) {
    return "file".equalsIgnoreCase(root.getScheme());
  }

  static URI parse(String text) {
    if (text.isBlank() || text.indexOf('\0') >= 0) {
      throw new IllegalArgumentException(
          "The location is blank or holds a NUL character. Give a folder's path or URI.");
    }
    int colon = text.indexOf(":/");
    if (colon < 2 || !isScheme(text.substring(0, colon))) {
      return root("file", "", absolute(text));
    }
    String scheme = text.substring(0, colon).toLowerCase(Locale.ROOT);
    String path = text.substring(colon + 1);
    String authority = "";
    if (path.startsWith("//")) {
      int slash = path.indexOf('/', 2);
      authority = path.substring(2, slash < 0 ? path.length() : slash);
      path = slash < 0 ? "/" : path.substring(slash);
    }
    if (!scheme.equals("file")) {
      if (Secrets.holdsLogin(text) || (text.contains("?") && !Secrets.hide(text).equals(text))) {
        throw invalid(text, "holds a credential. Give it in the connector's options instead");
      }
      return root(scheme, authority, decode(path));
    }
    if (!authority.isEmpty() && !authority.equalsIgnoreCase("localhost")) {
      throw invalid(text, "names a host. Write a local folder as file:///path or as a plain path");
    }
    return root(scheme, "", decode(path));
  }

  /** Refuses a path that could name something outside the root, or one thing in two ways. */
  static String requireInside(String path) throws FileSystemException {
    for (int start = 0; !path.isEmpty() && start <= path.length(); ) {
      int slash = path.indexOf('/', start);
      int end = slash < 0 ? path.length() : slash;
      if (end - start <= 2 && path.regionMatches(start, "..", 0, end - start)) {
        throw new FileSystemException(
            path,
            null,
            "not a path inside the store: it is absolute or has an empty, . or .. part");
      }
      start = end + 1;
    }
    if (path.indexOf('\0') >= 0 || (File.separatorChar == '\\' && path.indexOf('\\') >= 0)) {
      throw new FileSystemException(path, null, "holds a character that no file name may have");
    }
    return path;
  }

  static String child(String folder, String name) {
    return folder.isEmpty() ? name : folder + '/' + name;
  }

  static String parent(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }

  /** Returns the checksum file that Hadoop's local file system keeps beside a file. */
  static String checksumOf(String path) {
    return child(parent(path), "." + path.substring(path.lastIndexOf('/') + 1) + ".crc");
  }

  // URI's own escaping would leave "%41" alone and normalise Unicode, and so name another file.
  static String encode(String path) {
    StringBuilder out = new StringBuilder(path.length());
    for (byte b : path.getBytes(UTF_8)) {
      if (b > 0 && (Character.isLetterOrDigit(b) || UNESCAPED.indexOf(b) >= 0)) {
        out.append((char) b);
      } else {
        HexFormat.of().withUpperCase().toHexDigits(out.append('%'), b);
      }
    }
    return out.toString();
  }

  /** Decodes escapes once. A percent sign that starts none stands for itself. */
  private static String decode(String path) {
    byte[] in = path.getBytes(UTF_8);
    ByteArrayOutputStream out = new ByteArrayOutputStream(in.length);
    for (int i = 0; i < in.length; i++) {
      if (in[i] == '%'
          && i + 2 < in.length
          && HexFormat.isHexDigit(in[i + 1])
          && HexFormat.isHexDigit(in[i + 2])) {
        out.write(HexFormat.fromHexDigit(in[i + 1]) << 4 | HexFormat.fromHexDigit(in[i + 2]));
        i += 2;
      } else {
        out.write(in[i]);
      }
    }
    return out.toString(UTF_8);
  }

  private static boolean isScheme(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      boolean later = i > 0 && (Character.isDigit(c) || c == '+' || c == '-' || c == '.');
      if (c > 'z' || !(Character.isLetter(c) || later)) {
        return false;
      }
    }
    return true;
  }

  private static String absolute(String text) {
    String path = new File(text).getAbsolutePath().replace(File.separatorChar, '/');
    int up = (path + '/').lastIndexOf("/../");
    if (up < 0) {
      return path;
    }
    try {
      // After a link, ".." is the parent of its target, as it is for the user's shell.
      return Path.of(path.substring(0, up + 3)).toRealPath().toUri().getPath()
          + path.substring(up + 3);
    } catch (IOException | InvalidPathException missing) {
      return path;
    }
  }

  private static URI root(String scheme, String authority, String path) {
    Deque<String> parts = new ArrayDeque<>();
    for (String part : path.split("/", -1)) {
      if (part.equals("..")) {
        parts.pollLast();
      } else if (!part.isEmpty() && !part.equals(".")) {
        parts.add(part);
      }
    }
    String folder = parts.isEmpty() ? "/" : '/' + String.join("/", parts) + '/';
    String text = scheme + "://" + authority + encode(folder);
    try {
      return new URI(text);
    } catch (URISyntaxException e) {
      throw invalid(text, "is not a URI (" + e.getReason() + "). Write it as scheme://host/path");
    }
  }

  private static IllegalArgumentException invalid(String text, String why) {
    return new IllegalArgumentException("The location " + Secrets.hide(text) + " " + why + ".");
  }
}
