package dev.tidelog.internal.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Parsers and generators with the limits that Tidelog states. */
public final class Json {
  /** The longest JSON string, in characters. */
  public static final int MAX_STRING_LENGTH = 256 << 20;

  /** The deepest nesting of objects and arrays. */
  public static final int MAX_DEPTH = 500;

  public static final JsonFactory FACTORY =
      withOwnBuffers(new JsonFactoryBuilder())
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(MAX_STRING_LENGTH)
                  .maxNestingDepth(MAX_DEPTH)
                  .build())
          .build();

  /** Writes one JSON value. */
  @FunctionalInterface
  public interface Writing {
    void writeTo(JsonGenerator out) throws IOException;
  }

  private Json() {}

  /** Jackson's default keeps buffers in the caller's thread, where they hold its class loader. */
  private static JsonFactoryBuilder withOwnBuffers(JsonFactoryBuilder builder) {
    try {
      return builder.recyclerPool(JsonRecyclerPools.newConcurrentDequePool());
    } catch (LinkageError beforeJackson216) {
      return builder;
    }
  }

  /** Parses exactly one value. The caller turns a failure into an error that names the source. */
  public static JsonValue parse(String text) throws IOException {
    try (JsonParser in = FACTORY.createParser(text)) {
      in.nextToken();
      JsonValue value = read(in);
      if (in.nextToken() != null) {
        throw new JsonParseException(in, "there is more text after the JSON value");
      }
      return value;
    }
  }

  /** Parses exactly one object. */
  public static JsonObject parseObject(String text) throws IOException {
    if (parse(text) instanceof JsonObject object) {
      return object;
    }
    throw new IOException("expected a JSON object");
  }

  /** Reads the value that starts at the parser's current token. */
  public static JsonValue read(JsonParser in) throws IOException {
    JsonToken token = in.currentToken();
    if (token == JsonToken.START_OBJECT) {
      Map<String, JsonValue> members = new LinkedHashMap<>();
      for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
        in.nextToken();
        members.put(name, read(in));
      }
      return new JsonObject(members);
    }
    if (token == JsonToken.START_ARRAY) {
      List<JsonValue> items = new ArrayList<>();
      while (in.nextToken() != JsonToken.END_ARRAY) {
        items.add(read(in));
      }
      return new JsonValue.Array(items);
    }
    if (token == null || !token.isScalarValue()) {
      throw new JsonParseException(in, "a JSON value is missing");
    }
    return token == JsonToken.VALUE_STRING
        ? new JsonValue.Text(in.getText())
        : new JsonValue.Literal(in.getText());
  }

  /** Returns what {@code writing} generates, as compact text. */
  public static String text(Writing writing) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = FACTORY.createGenerator(text)) {
      writing.writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  /** Returns why parsing failed, without Jackson's description of its own input source. */
  public static String reason(IOException failure) {
    String message =
        failure instanceof JsonProcessingException parsing
            ? parsing.getOriginalMessage()
            : failure.getMessage();
    return String.valueOf(message).replaceAll("(?s) \\((start marker|for \\w+ starting) at .*", "");
  }
}
