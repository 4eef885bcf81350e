package dev.tidelog.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.cli.frame.TimeArguments;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.Interval;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A parser of ours. Any input gives a result or a {@link TidelogException}, and nothing else. */
enum Target {
  COMMIT_LINES(Parsers::commit, utf8(Examples.COMMITS)),
  SCHEMA_JSON(text(Parsers::schemaJson), utf8(Examples.SCHEMA_JSONS)),
  SCHEMA_TEXT(text(Parsers::schemaText), utf8(Examples.SCHEMA_TEXTS)),
  STATISTICS(text(Parsers::statistics), utf8(Examples.STATISTICS)),
  PARTITION_VALUE(text(Parsers::partitionValue), utf8(Examples.PARTITION_VALUES)),
  DELETION_VECTOR(Parsers::deletionVector, Examples.BITMAPS),
  VECTOR_DESCRIPTOR(text(Parsers::vectorDescriptor), utf8(Examples.VECTOR_DESCRIPTORS)),
  SEALED_TIMES(text(Parsers::sealedTimes), utf8(Examples.SEALED_TIMES)),
  INTERVAL(
      text(input -> assertThat(Interval.parse("window", input).toMillis()).isNotNegative()),
      utf8(Examples.INTERVALS)),
  TIME(text(TimeArguments::time), utf8(Examples.TIMES)),
  PREDICATE(text(Parsers::predicate), utf8(Examples.PREDICATES)),
  POLICY_SQL(text(Parsers::policy), utf8(Examples.POLICIES)),
  STATEMENT(text(SampleTable::statement), utf8(Examples.STATEMENTS)),
  LOADER(Loading::text, utf8(Examples.TEXT_FILES)),
  PARQUET(Loading::parquet, Examples.PARQUET_FILES),
  CURSOR(text(SampleTable::cursor), utf8(SampleTable.cursors())),
  ATTESTATION(Attestations::document, List.of(Attestations.GENUINE)),
  SIGNED_INVENTORY(text(Attestations::inventory), utf8(List.of(Attestations.INVENTORY)));

  @SuppressWarnings("ImmutableEnumChecker") // A method reference.
  private final Consumer<byte[]> parser;

  @SuppressWarnings("ImmutableEnumChecker") // Never written to.
  private final List<byte[]> examples;

  Target(Consumer<byte[]> parser, List<byte[]> examples) {
    this.parser = parser;
    this.examples = examples;
  }

  List<byte[]> examples() {
    return examples;
  }

  /** Returns the refusal, or empty if the input was accepted. Anything else is thrown. */
  Optional<TidelogException> feed(byte[] input) {
    try {
      parser.accept(input);
      return Optional.empty();
    } catch (TidelogException refusal) {
      return Optional.of(refusal);
    }
  }

  private static Consumer<byte[]> text(Consumer<String> parser) {
    return input -> parser.accept(new String(input, UTF_8));
  }

  private static List<byte[]> utf8(List<String> texts) {
    return texts.stream().map(text -> text.getBytes(UTF_8)).toList();
  }
}
