package dev.tidelog.internal.ingest;

import static dev.tidelog.ingest.Suggestion.Setting.HEADER_LINE;
import static dev.tidelog.ingest.Suggestion.Setting.KEPT_LINE;
import static dev.tidelog.ingest.Suggestion.Setting.SKIPPED_LINE;

import dev.tidelog.ingest.InputFormat;
import dev.tidelog.internal.ingest.source.DefaultEncoding;
import dev.tidelog.internal.ingest.source.InputFile;
import dev.tidelog.internal.ingest.source.TextSource;
import dev.tidelog.internal.ingest.spelling.FileSpelling;
import dev.tidelog.internal.ingest.spelling.NumberText;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A CSV or JSON Lines file, surveyed from end to end so that no late value comes as a surprise. */
final class TextInput implements SurveyedFile {
  private static final Pattern TOTAL =
      Pattern.compile(
          "((grand |sub-?)?totals?|sum|summe|gesamt|totalt|totaal|totale):?",
          Pattern.CASE_INSENSITIVE);

  private final InputFile file;
  private final TextSource source;
  private final ColumnProfile profile;
  private final TextSurvey survey;
  private final Schema found;

  static TextInput survey(InputFile file, Schema table) {
    Charset named = file.options.encoding;
    return named != null
        ? survey(file, named, table)
        : DefaultEncoding.read(file, encoding -> survey(file, encoding, table));
  }

  /** A name's column can depend on a key that comes later, and then the survey is made again. */
  private static TextInput survey(InputFile file, Charset encoding, Schema table) {
    TextSource source = new TextSource(file, encoding, table.names());
    TextInput input = new TextInput(file, source, table, List.of());
    List<ColumnProfile.Displaced> displaced = input.profile.displaced().toList();
    input = displaced.isEmpty() ? input : new TextInput(file, source, table, displaced);
    input.profile.explain("", file);
    return input;
  }

  private TextInput(
      InputFile file, TextSource source, Schema table, List<ColumnProfile.Displaced> displaced) {
    this.file = file;
    this.source = source;
    FileSpelling spelling = new FileSpelling(file.options, source.delimiter());
    profile =
        new ColumnProfile(
            new ColumnProfile.Shared(
                spelling, source.isJson() ? InputFormat.JSONL : InputFormat.CSV),
            table);
    profile.shared.displaced.addAll(displaced);
    survey = new TextSurvey(file, source, profile);
    if (!source.isJson()
        && survey.first != null
        && survey.last != null
        && survey.last.number() > survey.first.number()) {
      requireData(survey.first, survey.last);
    }
    Set<String> emptyAndUnnamed =
        IntStream.range(0, survey.names.size())
            .filter(
                i ->
                    survey.written.get(i).isEmpty()
                        && survey.columns.get(i).found() == PrimitiveType.VOID)
            .mapToObj(survey.names::get)
            .collect(Collectors.toSet());
    profile.settle();
    found =
        new Schema(
            profile.struct().fields().stream()
                .filter(field -> !emptyAndUnnamed.contains(field.name()))
                .toList());
  }

  @Override
  public Schema found() {
    return found;
  }

  private void requireData(TextSurvey.Line first, TextSurvey.Line last) {
    long firstLine = first.number();
    long lastLine = last.number();
    if (!file.options.keptLines.contains(lastLine) && looksLikeTotals(last.values())) {
      throw file.refusal(
          lastLine,
          "this looks like a row of totals. Say whether to skip or keep it.",
          SKIPPED_LINE.suggest(lastLine),
          KEPT_LINE.suggest(lastLine));
    }
    if (!file.options.keptLines.contains(firstLine)
        && looksLikeMoreHeader(first.values(), firstLine)) {
      throw file.refusal(
          firstLine,
          "this looks like units or a second header, since it has words above numbers or dates. Say whether to skip it, keep it, or take it as the header.",
          SKIPPED_LINE.suggest(firstLine),
          KEPT_LINE.suggest(firstLine),
          HEADER_LINE.suggest(firstLine));
    }
  }

  private static boolean looksLikeTotals(List<@Nullable Object> values) {
    List<String> texts = texts(values);
    long numbers = texts.stream().filter(NumberText::isNumber).count();
    return numbers > 0
        && numbers == texts.size() - 1
        && texts.stream().anyMatch(TOTAL.asMatchPredicate());
  }

  private boolean looksLikeMoreHeader(List<@Nullable Object> values, long line) {
    boolean allWords =
        texts(values).stream().noneMatch(text -> text.chars().anyMatch(Character::isDigit));
    return allWords
        && survey.columns.stream()
            .map(ColumnProfile::misfit)
            .anyMatch(
                misfit ->
                    misfit != null
                        && misfit.line() == line
                        && misfit.count() == 1
                        && !BadField.looksLikeNull(misfit.value()));
  }

  private static List<String> texts(List<@Nullable Object> values) {
    return values.stream()
        .filter(Objects::nonNull)
        .map(value -> value.toString().strip())
        .filter(text -> !text.isEmpty())
        .toList();
  }

  @Override
  public Reading read(Schema schema) {
    TextLoad load =
        new TextLoad(
            file, source, survey, schema, new ColumnConverter("", Field.of("", schema), profile));
    return new Reading(load::next, load::close);
  }
}
