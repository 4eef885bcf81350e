package dev.tidelog.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatusOutputTest {
  private static final String HOSTILE = "<img src=x onerror=document.title=1>\"\\\n";

  @TempDir Path folder;
  private WarehouseStatus status;

  @BeforeEach
  void replicasOfEveryAge() throws IOException {
    Site source = Site.at(folder.resolve("source")).create().append(1);
    Site standby = source.sibling("standby");
    List<String> names =
        List.of(
            "finance/ledger",
            "sales/eu/orders",
            HOSTILE,
            "torn",
            "unrecorded",
            "promoted",
            "stock");
    List<Duration> pauses =
        List.of(
            Duration.ofDays(3),
            Duration.ofHours(2),
            Duration.ofMinutes(9),
            Duration.ZERO,
            Duration.ZERO,
            Duration.ZERO,
            Duration.ofSeconds(4));
    for (int i = 0; i < names.size(); i++) {
      Site replica = new Site(standby.root().resolve(names.get(i)), source.clock());
      (i == 0 ? source.to(replica).withAppendOnly() : source.to(replica)).copy();
      source.clock().set(source.clock().instant().plus(pauses.get(i)));
    }
    new Site(standby.root().resolve("torn"), source.clock()).edit(1, text -> "{torn");
    new Site(standby.root().resolve("promoted"), source.clock()).recovery().promote();
    Files.delete(standby.root().resolve("unrecorded/_tidelog/current.json"));
    status =
        Warehouse.at(standby.root().toString(), source.options()).status(Duration.ofMinutes(15));
  }

  @Test
  void theWorstTableComesFirst() {
    String page = status.toHtml();
    assertThat(page.substring(page.indexOf("<table")))
        .containsSubsequence(
            ">torn<",
            ">unrecorded<",
            ">finance/ledger<",
            ">sales/eu/orders<",
            ">promoted<",
            "onerror",
            ">stock<");
    assertThat(page)
        .contains("NOT OK: 5 of 7 tables", "3.1 d ago")
        .doesNotContain("<img", "<script");
  }

  @Test
  @Tag("browser")
  void aRealBrowserShowsTheNamesAsText() throws IOException, InterruptedException {
    assertThat(Programs.render(status.toHtml(), folder, "status-page.png"))
        .contains("<title>Tidelog status</title>", "&lt;img src=x")
        .doesNotContain("<img");
  }

  @Test
  void prometheusTakesTheGauges() throws IOException, InterruptedException {
    assertThat(status.toPrometheus())
        .contains(
            "tidelog_rpo_seconds{table=\"torn\"} +Inf\n",
            "tidelog_rpo_seconds{table=\"stock\"} 4.000\n",
            "title=1>\\\"\\\\\\n\"} 544.000\n")
        .doesNotContain("tidelog_rpo_seconds{table=\"promoted\"}");
    assertThat(Programs.lintMetrics(status.toPrometheus(), folder)).isBlank();
  }
}
