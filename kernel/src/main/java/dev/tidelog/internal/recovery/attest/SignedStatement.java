package dev.tidelog.internal.recovery.attest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.table.TableContext;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The inventories of some tables, and the few lines that vouch for them and are signed.
 *
 * @param tables by path below the warehouse; a table on its own is {@link #ALONE}
 */
public record SignedStatement(Instant time, SortedMap<String, Inventory> tables) {
  public static final String ALONE = ".";

  private static final long FORMAT = 1;

  /** No other use of the key signs a text that starts like this. */
  private static final String FIRST_LINE = "tidelog-attestation " + FORMAT;

  /** Enough for three million files. */
  private static final long MAX_SIZE = 512L << 20;

  /** Each line is indented, quoted and followed by a comma. */
  private static final int LINE_FRAME = 10;

  public List<String> lines() {
    List<String> lines = new ArrayList<>(List.of(FIRST_LINE, "time " + time.toEpochMilli()));
    tables.forEach(
        (name, table) ->
            lines.add(
                "table " + Words.escape(name) + " " + table.version() + " " + table.digest()));
    return lines;
  }

  public String digest() {
    return Words.digest(lines().stream());
  }

  /**
   * Returns the inventory that a table on its own is to be held against, or fails if none is
   * plainly its.
   */
  public Inventory inventoryFor(TableContext table) {
    String location = table.root().store().root().getPath();
    Optional<String> name =
        tables.keySet().stream()
            .filter(path -> path.equals(ALONE) || location.endsWith("/" + path + "/"))
            .max(Comparator.comparingInt(String::length));
    if (name.isPresent()) {
      return requireNonNull(tables.get(name.get()));
    }
    String id = table.log().latest().metadata().id();
    List<Inventory> same =
        tables.values().stream().filter(inventory -> inventory.tableId().equals(id)).toList();
    if (same.size() != 1) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "The attestation is of a warehouse, in which %s has the id of %s. Check the folder that holds the tables, or attest this one."
              .formatted(same.isEmpty() ? "no table" : "more than one table", table.root()));
    }
    return same.get(0);
  }

  /** Writes the signed document, and leaves the stream open. */
  public void write(PrivateKey key, OutputStream out) throws IOException {
    List<String> lines = lines();
    if (Stream.concat(lines.stream(), tables.values().stream().flatMap(Inventory::lines))
            .mapToLong(line -> line.length() + LINE_FRAME)
            .sum()
        > MAX_SIZE - (1 << 20)) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "The attestation would be larger than 512 MiB. Attest fewer tables at once, or compact them.");
    }
    String signature = Base64.getEncoder().encodeToString(Ed25519.sign(key, bytesOf(lines)));
    try (JsonGenerator json =
        Json.FACTORY.createGenerator(out).disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)) {
      json.setPrettyPrinter(
          new DefaultPrettyPrinter().withArrayIndenter(new DefaultIndenter("  ", "\n")));
      json.writeStartObject();
      json.writeNumberField("formatVersion", FORMAT);
      writeLines(json, "statement", lines.stream());
      json.writeStringField("signature", signature);
      json.writeObjectFieldStart("inventories");
      for (Map.Entry<String, Inventory> table : tables.entrySet()) {
        writeLines(json, Words.escape(table.getKey()), table.getValue().lines());
      }
      json.writeEndObject();
      json.writeEndObject();
      json.writeRaw('\n');
    }
  }

  /** Reads a document, and believes nothing of it that the key has not signed. */
  public static SignedStatement read(InputStream in, PublicKey key) throws IOException {
    JsonObject json = parse(in);
    Long format = json.number("formatVersion");
    List<String> lines = json.texts("statement");
    String signature = json.text("signature");
    if (format != null && format > FORMAT) {
      throw invalid("its format " + format + " is from a later release. Upgrade Tidelog");
    }
    if (format == null || format != FORMAT || signature == null || lines.size() < 2) {
      throw invalid("it has no signed statement. Give the file that attest wrote");
    }
    try {
      if (!Ed25519.verifies(key, bytesOf(lines), Base64.getDecoder().decode(signature))) {
        throw invalid(
            "its signature does not fit the public key. Either another key signed it, or it was changed");
      }
      return of(lines, json.object("inventories"));
    } catch (IllegalArgumentException e) {
      throw invalid("it is malformed (" + e.getMessage() + "). Give the file as attest wrote it");
    }
  }

  private static SignedStatement of(List<String> lines, JsonObject inventories) {
    if (!lines.get(0).equals(FIRST_LINE) || !lines.get(1).startsWith("time ")) {
      throw new IllegalArgumentException("its first lines are not a statement's");
    }
    SortedMap<String, Inventory> tables = new TreeMap<>();
    for (String line : lines.subList(2, lines.size())) {
      String[] words = line.split(" ", -1);
      if (words.length != 4 || !words[0].equals("table")) {
        throw new IllegalArgumentException("its statement has a line of an unknown kind");
      }
      List<String> inventory = requireLines(inventories.texts(words[1]));
      if (!Words.digest(inventory.stream()).equals(words[3])) {
        throw invalid(
            "the inventory of '"
                + words[1]
                + "' is not the one that was signed. Give the file as attest wrote it");
      }
      tables.put(LogPaths.decode(words[1]), Inventory.parse(inventory));
    }
    return new SignedStatement(
        Instant.ofEpochMilli(Long.parseLong(lines.get(1).substring("time ".length()))), tables);
  }

  private static JsonObject parse(InputStream in) throws IOException {
    var limits = Json.FACTORY.streamReadConstraints().rebuild().maxDocumentLength(MAX_SIZE).build();
    try (JsonParser parser =
        Json.FACTORY
            .rebuild()
            .streamReadConstraints(limits)
            .build()
            .createParser(in)
            .disable(JsonParser.Feature.AUTO_CLOSE_SOURCE)) {
      return parser.nextToken() != null && Json.read(parser) instanceof JsonObject json
          ? json
          : JsonObject.EMPTY;
    } catch (JsonProcessingException | CharConversionException e) {
      throw invalid(
          "it is not JSON of at most 512 MiB ("
              + Json.reason(e)
              + "). Give the file that attest wrote");
    }
  }

  /** Two lines joined in one string would have the same digest, and hide the second. */
  private static List<String> requireLines(List<String> lines) {
    if (lines.stream().anyMatch(line -> line.indexOf('\n') >= 0)) {
      throw new IllegalArgumentException("a line has a line feed in it");
    }
    return lines;
  }

  private static byte[] bytesOf(List<String> lines) {
    return (String.join("\n", requireLines(lines)) + "\n").getBytes(UTF_8);
  }

  private static void writeLines(JsonGenerator json, String name, Stream<String> lines)
      throws IOException {
    json.writeArrayFieldStart(name);
    for (Iterator<String> each = lines.iterator(); each.hasNext(); ) {
      json.writeString(each.next());
    }
    json.writeEndArray();
  }

  private static TidelogException invalid(String why) {
    return new TidelogException(
        ErrorCode.INVALID_INPUT, "The attestation proves nothing: " + why + ".");
  }
}
