package dev.tidelog.internal.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.ColumnBuilder;
import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CarriedRowsTest {
  private static final Schema IDS = Schema.parse("id long");

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 1000})
  void theResultIsTheSameHoweverLittleFitsInMemory(int rowsAtOnce) {
    Random random = new Random(rowsAtOnce);
    List<Long> deleted = random.longs(90, 0, 40).boxed().toList();
    List<Long> inserted = random.longs(60, 10, 50).boxed().toList();
    List<Long> gone = new ArrayList<>(deleted);
    List<Long> fresh = new ArrayList<>(inserted);
    fresh.removeIf(gone::remove);

    List<Long> net =
        CarriedRows.without(IDS, 1, () -> batches(deleted), () -> batches(inserted), rowsAtOnce)
            .rows()
            .toList()
            .stream()
            .map(row -> row.getLong(0))
            .toList();
    assertThat(net.subList(0, gone.size())).containsExactlyInAnyOrderElementsOf(gone);
    assertThat(net.subList(gone.size(), net.size())).containsExactlyInAnyOrderElementsOf(fresh);
  }

  private static ColumnBatches batches(List<Long> ids) {
    List<ColumnBatch> batches = new ArrayList<>();
    for (int from = 0; from < ids.size(); from += 10) {
      ColumnBuilder column = ColumnBuilder.of(PrimitiveType.LONG, 10);
      ids.subList(from, from + 10).forEach(column::add);
      batches.add(ColumnBatch.of(IDS, 10, column.build()));
    }
    return ColumnBatches.of(IDS, batches);
  }
}
