package dev.tidelog.cli.reading;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.cli.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpreadsheetTest {
  @TempDir Path folder;

  private Path table(String json) {
    Path table = folder.resolve("t");
    assertThat(Cli.piped(json.getBytes(UTF_8), "append", table, "-").status()).isZero();
    return table;
  }

  @Test
  void plainCsvIsExactAndWarnsOnce() {
    Cli.Run run = Cli.run("read", table("{\"s\":\"=1+1\"}\n{\"s\":\"@a\"}"), "--format", "csv");
    assertThat(run.out()).isEqualTo("s\n=1+1\n@a\n");
    assertThat(run.err()).contains("'=1+1'").containsOnlyOnce("--spreadsheet");
  }

  @Test
  void aNegativeNumberIsNoFormula() {
    Cli.Run run = Cli.run("read", table("{\"n\":-1,\"s\":\"a-b\"}"), "--format", "csv");
    assertThat(run.out() + run.err()).isEqualTo("n,s\n-1,a-b\n");
  }

  @Test
  void forASpreadsheetNamesAndTextStayText() throws IOException {
    Path table = table("{\"n\":-1,\"@h\":\"+1\",\"b\":\"\\t=1\",\"c\":\"x;=1\",\"d\":\"-x\"}");
    String expected = "n,'@h,b,c,d\n-1,'+1,\"'\t=1\",\"x;=1\",'-x\n";
    Cli.Run run = Cli.run("read", table, "--spreadsheet");
    assertThat(run.out() + run.err()).isEqualTo(expected);
    Cli.ok("read", table, "--spreadsheet", "-o", folder.resolve("out.csv"));
    assertThat(Files.readString(folder.resolve("out.csv"))).isEqualTo(expected);
    assertThat(Cli.ok("changes", table, "--from", 0, "--spreadsheet").out()).contains("-1,'+1,");
    assertThat(Cli.run("read", table, "--spreadsheet", "--format", "jsonl").status()).isEqualTo(2);
  }
}
