package dev.tidelog.cli.input;

import dev.tidelog.cli.input.source.InputFile;
import dev.tidelog.cli.input.source.InputFormat;
import dev.tidelog.cli.input.source.Records;
import dev.tidelog.cli.input.source.SourceOptions;
import dev.tidelog.cli.input.source.TextSource;
import dev.tidelog.cli.spelling.BadValue;
import dev.tidelog.cli.spelling.DecimalMark;
import dev.tidelog.cli.spelling.FileSpelling;
import dev.tidelog.cli.spelling.NumberText;
import dev.tidelog.data.Row;
import dev.tidelog.error.TidelogException;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A CSV or JSON Lines file, surveyed from end to end so that no late value comes as a surprise. */
final class TextFile implements SurveyedFile {
  private static final Pattern TOTAL =
      Pattern.compile(
          "((grand |sub-?)?totals?|sum|summe|gesamt|totalt|totaal|totale):?",
          Pattern.CASE_INSENSITIVE);

  private final TextSource source;
  private final Profile profile;
  private final List<String> names = new ArrayList<>();
  private final List<Profile> columns = new ArrayList<>();
  private final Schema found;

  TextFile(InputFile file, InputOptions options, Schema table, Consumer<String> warnings) {
    source = new TextSource(file, options.source, table.names(), warnings);
    FileSpelling spelling = new FileSpelling(options.spelling, source.delimiter());
    profile =
        new Profile(
            new Profile.Shared(spelling, source.isJson() ? InputFormat.JSONL : InputFormat.CSV),
            table);
    Set<String> emptyAndUnnamed = survey(options.source);
    profile.settle();
    profile.explain("", warning -> warnings.accept(file.name() + ": " + warning));
    found =
        new Schema(
            profile.struct().fields().stream()
                .filter(field -> !emptyAndUnnamed.contains(field.name()))
                .toList());
  }

  @Override
  public InputFile file() {
    return source.file();
  }

  @Override
  public Schema found() {
    return found;
  }

  /** Shows every value to its column's profile. Returns the columns with no name and no value. */
  private Set<String> survey(SourceOptions options) {
    try (Records records = source.open()) {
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
        if (!options.keeps(lastLine) && looksLikeTotals(last)) {
          throw doubt(lastLine, "this looks like a row of totals.", "");
        }
        if (!options.keeps(firstLine) && looksLikeMoreHeader(first, firstLine)) {
          throw doubt(
              firstLine,
              "this looks like units or a second header, since it has words above numbers or dates.",
              " If it has the column names, pass --header-line " + firstLine + ".");
        }
      }
      return IntStream.range(0, names.size())
          .filter(
              i -> records.names().get(i).isEmpty() && columns.get(i).found() == PrimitiveType.VOID)
          .mapToObj(names::get)
          .collect(Collectors.toSet());
    }
  }

  private void observe(Records records, @Nullable Object[] values) {
    int column = 0;
    try {
      addColumns(records.names());
      for (; column < values.length; column++) {
        columns.get(column).observe(values[column], records.line());
      }
    } catch (BadValue reason) {
      throw new BadField(names.get(column), values[column], reason).atLine(file(), records.line());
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
    long numbers = texts.stream().filter(TextFile::isNumber).count();
    return numbers > 0
        && numbers == texts.size() - 1
        && texts.stream().anyMatch(TOTAL.asMatchPredicate());
  }

  private boolean looksLikeMoreHeader(@Nullable Object[] values, long line) {
    boolean allWords =
        texts(values).stream().noneMatch(text -> text.chars().anyMatch(Character::isDigit));
    return allWords
        && columns.stream()
            .map(Profile::misfit)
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

  private static boolean isNumber(String text) {
    return NumberText.plain(text, DecimalMark.POINT) != null
        || NumberText.plain(text, DecimalMark.COMMA) != null;
  }

  private TidelogException doubt(long line, String reason, String more) {
    return file()
        .refusal(
            line,
            "%s Leave it out with --skip-line %d, or load it with --keep-line %d.%s"
                .formatted(reason, line, line, more));
  }

  @Override
  public Reading read(Schema schema, ZoneId zone) {
    Converter rows = new Converter("", Field.of("", schema), profile, zone);
    List<Optional<Converter.Member>> members = names.stream().map(rows::member).toList();
    Records records = source.open();
    return new Reading() {
      @Override
      public @Nullable Row next() {
        @Nullable Object[] written = records.next();
        if (written == null) {
          return null;
        }
        if (written.length > members.size()) {
          throw file()
              .refusal(
                  records.line(),
                  "the file changed while it was read. Load it when it is complete.");
        }
        @Nullable Object[] values = new Object[schema.size()];
        try {
          for (int i = 0; i < written.length; i++) {
            if (members.get(i).isPresent()) {
              Converter.place(members.get(i).orElseThrow(), written[i], values);
            }
          }
          return rows.row(values);
        } catch (BadField bad) {
          throw bad.atLine(file(), records.line());
        }
      }

      @Override
      public void close() {
        records.close();
      }
    };
  }
}
