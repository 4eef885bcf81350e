package dev.tidelog.internal.ingest;

import static dev.tidelog.ingest.Suggestion.Setting.HEADER_LINE;
import static dev.tidelog.ingest.Suggestion.Setting.KEPT_LINE;
import static dev.tidelog.ingest.Suggestion.Setting.SKIPPED_LINE;

import dev.tidelog.data.Row;
import dev.tidelog.ingest.InputFormat;
import dev.tidelog.internal.ingest.source.InputFile;
import dev.tidelog.internal.ingest.source.RecordCursor;
import dev.tidelog.internal.ingest.source.TextSource;
import dev.tidelog.internal.ingest.spelling.BadValue;
import dev.tidelog.internal.ingest.spelling.FileSpelling;
import dev.tidelog.internal.ingest.spelling.NumberText;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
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
  private final List<String> names = new ArrayList<>();
  private final List<ColumnProfile> columns = new ArrayList<>();
  private final Schema found;

  /** A name's column can depend on a key that comes later, and then the survey is made again. */
  static TextInput survey(InputFile file, Schema table) {
    TextSource source = new TextSource(file, table.names());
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
    Set<String> emptyAndUnnamed = observeAll();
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

  /** Shows every value to its column's profile. Returns the columns with no name and no value. */
  private Set<String> observeAll() {
    try (RecordCursor records = source.open()) {
      @Nullable Object[] first = null;
      @Nullable Object[] last = null;
      long firstLine = 0;
      long lastLine = 0;
      for (@Nullable Object[] values = records.next(); values != null; values = records.next()) {
        observe(records, values);
        firstLine = first == null ? records.line() : firstLine;
        first = first == null ? values : first;
        last = values;
        lastLine = records.line();
      }
      addColumns(records.names());
      if (!source.isJson() && first != null && last != null && lastLine > firstLine) {
        if (!file.options.keptLines.contains(lastLine) && looksLikeTotals(last)) {
          throw file.refusal(
              lastLine,
              "this looks like a row of totals. Say whether to skip or keep it.",
              SKIPPED_LINE.suggest(lastLine),
              KEPT_LINE.suggest(lastLine));
        }
        if (!file.options.keptLines.contains(firstLine) && looksLikeMoreHeader(first, firstLine)) {
          throw file.refusal(
              firstLine,
              "this looks like units or a second header, since it has words above numbers or dates. Say whether to skip it, keep it, or take it as the header.",
              SKIPPED_LINE.suggest(firstLine),
              KEPT_LINE.suggest(firstLine),
              HEADER_LINE.suggest(firstLine));
        }
      }
      return IntStream.range(0, names.size())
          .filter(
              i -> records.names().get(i).isEmpty() && columns.get(i).found() == PrimitiveType.VOID)
          .mapToObj(names::get)
          .collect(Collectors.toSet());
    }
  }

  private void observe(RecordCursor records, @Nullable Object[] values) {
    int column = 0;
    try {
      addColumns(records.names());
      for (; column < values.length; column++) {
        columns.get(column).observe(values[column], records.line());
      }
    } catch (BadValue reason) {
      throw new BadField(names.get(column), values[column], reason).atLine(file, records.line());
    }
  }

  private void addColumns(List<String> written) {
    while (names.size() < written.size()) {
      String name = written.get(names.size());
      if (name.isEmpty()) {
        name = "column" + (names.size() + 1);
        while (written.stream().anyMatch(name::equalsIgnoreCase)) {
          name += "x";
        }
      }
      names.add(name);
      columns.add(profile.member(name));
    }
  }

  private static boolean looksLikeTotals(@Nullable Object[] values) {
    List<String> texts = texts(values);
    long numbers = texts.stream().filter(NumberText::isNumber).count();
    return numbers > 0
        && numbers == texts.size() - 1
        && texts.stream().anyMatch(TOTAL.asMatchPredicate());
  }

  private boolean looksLikeMoreHeader(@Nullable Object[] values, long line) {
    boolean allWords =
        texts(values).stream().noneMatch(text -> text.chars().anyMatch(Character::isDigit));
    return allWords
        && columns.stream()
            .map(ColumnProfile::misfit)
            .anyMatch(
                misfit ->
                    misfit != null
                        && misfit.line() == line
                        && misfit.count() == 1
                        && !BadField.looksLikeNull(misfit.value()));
  }

  private static List<String> texts(@Nullable Object[] values) {
    return Arrays.stream(values)
        .filter(Objects::nonNull)
        .map(value -> value.toString().strip())
        .filter(text -> !text.isEmpty())
        .toList();
  }

  @Override
  public Reading read(Schema schema) {
    ColumnConverter rows = new ColumnConverter("", Field.of("", schema), profile);
    List<Optional<ColumnConverter.Member>> members = names.stream().map(rows::member).toList();
    RecordCursor records = source.open();
    return new Reading(() -> next(records, members, rows, schema.size()), records::close);
  }

  private @Nullable Row next(
      RecordCursor records,
      List<Optional<ColumnConverter.Member>> members,
      ColumnConverter rows,
      int width) {
    @Nullable Object[] written = records.next();
    if (written == null) {
      return null;
    }
    if (written.length > members.size()) {
      throw file.refusal(
          records.line(), "the file changed while it was read. Load it when it is complete.");
    }
    @Nullable Object[] values = new Object[width];
    try {
      for (int i = 0; i < written.length; i++) {
        if (members.get(i).isPresent()) {
          ColumnConverter.place(members.get(i).orElseThrow(), written[i], values);
        }
      }
      return rows.row(values);
    } catch (BadField bad) {
      throw bad.atLine(file, records.line());
    }
  }
}
