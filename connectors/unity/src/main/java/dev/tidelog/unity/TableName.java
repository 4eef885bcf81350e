package dev.tidelog.unity;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.storage.Stores;
import java.net.URLEncoder;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A three-part name, and the paths of the API that go with it. */
record TableName(String catalog, String schema, String table) {
  private static final String PART = "([^./\\\\:\\s\\p{Cntrl}]+)";
  private static final Pattern NAME = Pattern.compile(String.join("\\.", PART, PART, PART));

  static Optional<TableName> parse(String text) {
    Matcher parts = NAME.matcher(text);
    return parts.matches()
        ? Optional.of(new TableName(parts.group(1), parts.group(2), parts.group(3)))
        : Optional.empty();
  }

  static TableName of(String text) {
    return parse(text)
        .orElseThrow(
            () ->
                new TidelogException(
                    ErrorCode.INVALID_INPUT,
                    Stores.redact(text)
                        + " is no table's name. Write it as catalog.schema.table."));
  }

  String schemaPath() {
    return "/catalogs/" + escaped(catalog) + "/schemas/" + escaped(schema);
  }

  String path() {
    return schemaPath() + "/tables/" + escaped(table);
  }

  /** A part has no blank, which is all that a form and a path escape differently. */
  private static String escaped(String part) {
    return URLEncoder.encode(part, UTF_8);
  }

  @Override
  public String toString() {
    return catalog + "." + schema + "." + table;
  }
}
