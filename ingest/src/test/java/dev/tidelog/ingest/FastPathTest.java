package dev.tidelog.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.data.ColumnBatches;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the fast path against the plain one. {@code -Dingest.seeds=N} runs more random files. */
class FastPathTest {
  private static final int PLAIN = 0;

  @TempDir Path folder;

  /** All that a user can see of a load. A refused one has no rows. */
  private record Outcome(List<String> said, List<Row> rows) {}

  private static InputOptions inBlocksOf(int bytes, InputOptions options) {
    InputOptions copy = options.withExtraColumns(options.settings.extraColumns);
    copy.settings.blockBytes = bytes;
    return copy;
  }

  private static Outcome load(
      Path file, InputOptions options, @Nullable Schema table, int blockBytes) {
    List<String> said = new ArrayList<>();
    InputListener listener =
        new InputListener() {
          @Override
          public void warning(String message, List<Suggestion> suggestions) {
            said.add(message + suggestions);
          }
        };
    try (InputFiles files =
            InputFiles.with(inBlocksOf(blockBytes, options).withListener(listener)).add(file);
        Rows rows = table == null ? files.inferred() : files.into(table)) {
      said.add(rows.schema().toString());
      return new Outcome(said, rows.toList());
    } catch (InputException refusal) {
      said.add(refusal.getMessage() + refusal.suggestions());
      return new Outcome(said, List.of());
    }
  }

  @Test
  void randomFilesGiveTheSameTypesRowsWarningsAndRefusals() throws IOException {
    int seeds = Integer.getInteger("ingest.seeds", 1500);
    int loaded = 0;
    for (int seed = 0; seed < seeds; seed++) {
      RandomText text = new RandomText(seed);
      Path file = Files.write(folder.resolve("input"), text.content);
      Outcome plain = load(file, text.options, text.table, PLAIN);
      int blockBytes = seed % 4 == 0 ? 1 << 18 : 1 + text.content.length / (2 + seed % 7);
      Outcome fast = load(file, text.options, text.table, blockBytes);
      assertThat(fast.said()).as("seed %s", seed).isEqualTo(plain.said());
      assertThat(fast.rows()).as("seed %s", seed).isEqualTo(plain.rows());
      loaded += plain.rows().isEmpty() ? 0 : 1;
    }
    assertThat(loaded).as("files that were not refused").isBetween(seeds / 3, seeds * 9 / 10);
  }

  /**
   * The fast path makes a batch of each block, and the plain one would put all these rows in one.
   */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,name,at\n|1,Oslo,2024-01-31T08:00:00Z\n",
        "\uFEFF\"id\";\"name\"\r\n|1,5;\"two\r\nlines, \"\"quoted\"\"\"\r\n\r\n",
        "id\tname\n|1\t Tromsø \n# a remark\nid\tname\n",
        "|{\"id\": 1, \"name\": \"Troms\\u00f8\", \"tags\": [{\"a\": null}], \"paid\": true}\r\n"
      })
  void aCleanFileStaysOnTheFastPathToItsEnd(String form) throws IOException {
    String[] parts = form.split("\\|", -1);
    Path file = Files.writeString(folder.resolve("clean"), parts[0] + parts[1].repeat(1000));
    List<Integer> sizes = new ArrayList<>();
    try (InputFiles files =
            InputFiles.with(inBlocksOf(10 * parts[1].length(), InputOptions.defaults())).add(file);
        Rows rows = files.inferred()) {
      ColumnBatches.behind(rows).orElseThrow().forEach(batch -> sizes.add(batch.size()));
    }
    assertThat(sizes).allMatch(size -> size <= 11);
    assertThat(sizes.stream().mapToInt(Integer::intValue).sum()).isEqualTo(1000);
  }

  @Test
  void aLateBadValueInAGzippedFileNamesItsLine() throws IOException {
    Path file = folder.resolve("late.csv.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write(
          ("id,note\n" + "1,\"two\nlines\"\n".repeat(50_000) + "seven,x\n" + "2,y\n".repeat(50_000))
              .getBytes(UTF_8));
    }
    assertThat(
            load(file, InputOptions.defaults(), Schema.parse("id long, note string"), 1 << 16)
                .said())
        .last()
        .asString()
        .contains("line 100002, column 'id': 'seven' is not a number");
  }

  @Test
  void aRecordLongerThanAnyBlockLoadsWhole() throws IOException {
    String note = "x".repeat(3 << 20);
    Path file =
        Files.writeString(folder.resolve("long.csv"), "id,note\n1,a\n2," + note + "\n3,b\n");
    assertThat(load(file, InputOptions.defaults(), null, 1 << 18).rows())
        .map(row -> row.get(1))
        .containsExactly("a", note, "b");
  }
}
