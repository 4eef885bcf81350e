package dev.tidelog.cli.writing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.cli.Cli;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UserMetadataTest {
  @Test
  void historyShowsEachNoteAsText(@TempDir Path folder) {
    Path table = folder.resolve("t");
    for (String note : new String[] {"first", "second"}) {
      assertThat(
              Cli.piped("id\n1\n".getBytes(UTF_8), "append", table, "-", "--user-metadata", note)
                  .status())
          .isZero();
    }
    Cli.ok("delete", table, "--where", "id = 1", "--user-metadata", "oops\u001b[2J");
    Cli.ok("restore", table, "--version", "1", "--user-metadata", "undo");

    Cli.Run history = Cli.json("history", table);
    assertThat(IntStream.range(0, 4).mapToObj(i -> history.at("commits/" + i + "/userMetadata")))
        .containsExactly("undo", "oops\u001b[2J", "second", "first");
    assertThat(Cli.ok("history", table).out()).contains("undo", "oops").doesNotContain("\u001b");
  }
}
