package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.Tables.define;
import static dev.tidelog.fixture.Tables.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.error.ErrorCode;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordsTest {
  private enum Side {
    BUY,
    SELL
  }

  private record Leg(Side side, double size) {}

  private record Trade(
      long id,
      UUID key,
      Instant at,
      Optional<String> note,
      List<Leg> legs,
      Map<String, Set<Integer>> tags) {}

  private record Price(int id, BigDecimal price) {}

  record Node(List<Node> children) {}

  record Odd(Thread thread) {}

  @TempDir Path root;

  @Test
  void recordsComeBackEqual() {
    List<Trade> trades =
        List.of(
            new Trade(
                1,
                new UUID(1, 2),
                Instant.EPOCH,
                Optional.of("x"),
                List.of(new Leg(Side.BUY, 1.5), new Leg(Side.SELL, 2)),
                Map.of("a", Set.of(1))),
            new Trade(2, null, null, Optional.empty(), null, Map.of()));
    try (Table table = Table.create(root.toString(), Records.schema(Trade.class))) {
      table.append(trades);
      assertThat(table.latest().schema().field("id").nullable()).isFalse();
      try (Stream<Trade> read = Records.from(table.latest().scan().rows(), Trade.class)) {
        assertThat(read.toList()).isEqualTo(trades);
      }
    }
  }

  @Test
  void aRecordFitsAnExistingTableByName() {
    try (Table table =
        Table.create(root.toString(), define("PRICE decimal(6,2), more string, id long"))) {
      table.append(List.of(new Price(1, new BigDecimal("2.5"))));
      try (Stream<Price> read = Records.from(table.latest().scan().rows(), Price.class)) {
        assertThat(read.toList()).containsExactly(new Price(1, new BigDecimal("2.50")));
      }
    }
  }

  @Test
  void whatCannotBeMappedIsNamed() {
    assertFails(ErrorCode.INVALID_INPUT, () -> Records.schema(Node.class))
        .hasMessageContaining("contains itself");
    assertFails(ErrorCode.INVALID_INPUT, () -> Records.schema(Odd.class))
        .hasMessageContaining("Odd.thread");
    assertFails(ErrorCode.INVALID_INPUT, () -> Records.from(rows("price int", 1), Price.class))
        .hasMessageContaining("'id'");
    assertFails(
            ErrorCode.INVALID_INPUT,
            () ->
                Records.from(rows("id int, price int", null, 1), Price.class).forEach(price -> {}))
        .hasMessageContaining("null");
  }
}
