package dev.tidelog.internal.action;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Function;

/**
 * The JSON in which splits, write tasks and their results travel between processes. An engine may
 * keep it in a checkpoint, so it names its kind and its format version.
 */
public final class Envelope {
  private static final long FORMAT_VERSION = 1;

  private Envelope() {}

  public static byte[] seal(String kind, JsonObject content) {
    return content
        .with("kind", kind)
        .with("formatVersion", FORMAT_VERSION)
        .toJson()
        .getBytes(UTF_8);
  }

  /** Decodes bytes that {@link #seal} made, and refuses any others. */
  public static <T> T open(String kind, byte[] bytes, Function<JsonObject, T> decode) {
    try {
      JsonObject json = Json.parseObject(new String(bytes, UTF_8));
      Long version = json.number("formatVersion");
      if (!kind.equals(json.text("kind")) || version == null) {
        throw new IOException("they are not marked as one");
      }
      if (version != FORMAT_VERSION) {
        throw new TidelogException(
            ErrorCode.UNSUPPORTED_FEATURE,
            "This %s has the format version %d, and this release reads %d. Use the release that made it, or a later one."
                .formatted(kind, version, FORMAT_VERSION));
      }
      return decode.apply(json);
    } catch (TidelogException refusal) {
      throw refusal;
    } catch (IOException | RuntimeException malformed) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "These %d bytes are no %s. Give exactly what its toBytes() returned."
              .formatted(bytes.length, kind),
          malformed);
    }
  }

  /** Returns actions as the lines of a commit. */
  public static String lines(List<? extends Action> actions) {
    return new String(ActionWriter.toLines(actions), UTF_8);
  }

  /** Returns the actions of one kind from a member that holds {@link #lines}. */
  public static <A extends Action> List<A> actions(JsonObject json, String member, Class<A> kind) {
    byte[] bytes = text(json, member).getBytes(UTF_8);
    try {
      return ActionParser.parse(bytes, 0, bytes.length, null).stream()
          .filter(kind::isInstance)
          .map(kind::cast)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String text(JsonObject json, String member) {
    return requireNonNull(json.text(member), member);
  }

  public static long number(JsonObject json, String member) {
    return requireNonNull(json.number(member), member);
  }
}
