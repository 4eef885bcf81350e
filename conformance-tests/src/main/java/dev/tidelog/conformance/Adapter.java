package dev.tidelog.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;

/** Puts the vectors' questions to one implementation. The specification's README lists them. */
public interface Adapter {
  /**
   * Answers one question, with no state kept from the last.
   *
   * @param question the member {@code ask} names it; {@code table}, and {@code source} where there
   *     is one, are the absolute paths of local folders
   */
  Reply ask(JsonNode question) throws IOException;
}
