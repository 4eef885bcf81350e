package dev.tidelog.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Collectors;

/** The parts of a question that every adapter reads the same way. */
final class Questions {
  private Questions() {}

  static Instant instant(JsonNode question, String member) {
    return Instant.parse(question.get(member).asText());
  }

  static Map<String, String> texts(JsonNode object) {
    return object
        .propertyStream()
        .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().asText()));
  }

  /** Writes the stand-in for a data file that a commit adds. */
  static Path writeDataFile(JsonNode question, JsonNode file) throws IOException {
    return Files.writeString(
        Path.of(question.get("table").asText(), file.get("path").asText()), "data");
  }
}
