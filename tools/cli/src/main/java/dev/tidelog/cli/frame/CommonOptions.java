package dev.tidelog.cli.frame;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that every command takes. */
final class CommonOptions {
  /** Lists these after the command's own options. */
  private static final int LAST = 1000;

  @Option(names = "--json", order = LAST, description = "Print one JSON document.")
  boolean json;

  @Option(
      names = "--zone",
      order = LAST + 1,
      paramLabel = "ZONE",
      description = "The zone of times without an offset, such as Europe/Oslo. Default: UTC.")
  ZoneId zone = ZoneOffset.UTC;

  @Option(
      names = "--now",
      order = LAST + 2,
      paramLabel = "TIME",
      description = "Replace the clock, for previews and drills.")
  @Nullable String now;

  @Option(
      names = "--force",
      order = LAST + 3,
      description = "Go ahead past a safety check, such as --now far in the future.")
  boolean force;

  @Option(
      names = "--conf",
      order = LAST + 4,
      paramLabel = "KEY=VALUE",
      description = "Set a Hadoop or Tidelog option. Repeatable.")
  List<String> conf = new ArrayList<>();

  @Option(
      names = "--catalog",
      order = LAST + 5,
      paramLabel = "URL",
      description =
          "A Unity Catalog, so that a table may be given as catalog.schema.table. The token is read from TIDELOG_CATALOG_TOKEN.")
  @Nullable String catalog;

  @Option(
      names = "--verbose",
      order = LAST + 6,
      description = "Show more of what happens, and stack traces.")
  boolean verbose;

  @Option(
      names = {"-h", "--help"},
      order = LAST + 7,
      usageHelp = true,
      description = "Show this help.")
  boolean help;
}
