package dev.tidelog.cli.frame;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.cli.Cli;
import dev.tidelog.cli.Main;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BrokenOutputTest {
  @TempDir Path folder;

  private Cli.Run run(String reason, String line) {
    OutputStream broken =
        new OutputStream() {
          @Override
          public void write(int octet) throws IOException {
            throw new IOException(reason);
          }
        };
    List<String> arguments =
        Stream.of(line.split(" ", -1))
            .map(word -> word.startsWith("@") ? folder.resolve(word.substring(1)).toString() : word)
            .toList();
    return Cli.capture(
        new byte[0],
        Set.of(),
        real ->
            Main.run(
                arguments, new Terminal(real.in(), broken, real.err(), Set.of(), real.clock())));
  }

  @ParameterizedTest
  @CsvSource({
    "No space left on device, --json, 3",
    "Bad file descriptor, --force, 3",
    "Broken pipe, --json, 0"
  })
  void everyCommandThatCommitsNamesItsVersionWhenItCannotPrint(
      String reason, String option, int status) throws IOException {
    Files.writeString(folder.resolve("a.csv"), "id,day\n1,2020-01-01\n");
    List<String> commands =
        List.of(
            "append @t @a.csv --partition-by day --property delta.enableInCommitTimestamps=false",
            "append @t @a.csv",
            "compact @t",
            "overwrite @t @a.csv",
            "delete @t --where id=1",
            "restore @t --version 1",
            "set @t owner=me",
            "unset @t owner",
            "pin @t audit",
            "unpin @t audit",
            "adopt @t",
            "retain @t --count 1 --granularity day --column day",
            "vacuum @t");
    for (int version = 0; version < commands.size(); version++) {
      Cli.Run run = run(reason, commands.get(version) + " " + option);
      assertThat(run.err())
          .as(commands.get(version))
          .contains("committed version " + version + " of ");
      assertThat(run.status()).isEqualTo(status);
    }
    assertThat(run(reason, "describe @t " + option).err()).doesNotContain("committed");
  }
}
