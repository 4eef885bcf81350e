package dev.tidelog.cli.input;

import dev.tidelog.cli.frame.UsageException;
import dev.tidelog.cli.input.source.SourceOptions;
import dev.tidelog.cli.spelling.SpellingOptions;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of the commands that load files. */
public final class InputOptions {
  @Option(names = "--merge-schema", description = "Add the columns that the table lacks.")
  private boolean mergeSchema;

  @Option(
      names = "--ignore-extra-columns",
      description = "Leave out the columns that the table lacks.")
  private boolean ignoreExtraColumns;

  @Mixin final SourceOptions source = new SourceOptions();
  @Mixin final SpellingOptions spelling = new SpellingOptions();

  /** What becomes of a column that the table lacks. */
  public ExtraColumns extraColumns() {
    if (mergeSchema && ignoreExtraColumns) {
      throw new UsageException("Pass either --merge-schema or --ignore-extra-columns, not both.");
    }
    return mergeSchema
        ? ExtraColumns.ADD
        : ignoreExtraColumns ? ExtraColumns.IGNORE : ExtraColumns.REFUSE;
  }
}
