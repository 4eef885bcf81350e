package dev.tidelog.internal.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KnownStampsTest {
  private final KnownStamps known = new KnownStamps();

  @Test
  void findsTheNeighboursThatASortedMapDoes() {
    Random random = new Random(1);
    NavigableMap<Long, Long> versionsByStamp = new TreeMap<>();
    for (int i = 0; i < 2000; i++) {
      long millis = random.nextLong(-10, 5010);
      long first = random.nextLong(500);
      long end = first + random.nextLong(500);
      NavigableMap<Long, Long> inRange = versionsByStamp.subMap(10 * first, true, 10 * end, false);

      assertThat(known.around(millis, first, end))
          .containsExactly(
              Stream.of(inRange.floorEntry(millis), inRange.higherEntry(millis))
                  .filter(Objects::nonNull)
                  .mapToLong(Map.Entry::getValue)
                  .toArray());

      long version = random.nextLong(500);
      known.remember(version, 10 * version);
      versionsByStamp.put(10 * version, version);
    }
  }

  @Test
  void whenFullItThinsOutEvenlyAndKeepsEachStampWithItsVersion() {
    int count = KnownStamps.MAX_KNOWN + 1;
    LongStream.range(0, count).forEach(version -> known.remember(version, 7 * version));

    long[] kept = LongStream.range(0, count).filter(at -> known.of(at).isPresent()).toArray();

    assertThat(kept).hasSize(KnownStamps.MAX_KNOWN / 64 + 1).startsWith(0, 64).endsWith(count - 1);
    assertThat(LongStream.of(kept)).allSatisfy(at -> assertThat(known.of(at)).hasValue(7 * at));
  }

  @Test
  void aLogWithMoreLandmarksThanRoomGetsThemFurtherApart() {
    long end = 200L * KnownStamps.MAX_KNOWN;
    assertThat(known.nextLandmark(0, end)).isEmpty();
    LongStream.range(0, 1024).forEach(version -> known.remember(version, version));

    for (OptionalLong next = known.nextLandmark(0, end);
        next.isPresent();
        next = known.nextLandmark(0, end)) {
      known.remember(next.getAsLong(), next.getAsLong());
    }

    assertThat(LongStream.range(0, end / 256).filter(i -> known.of(256 * i).isEmpty())).isEmpty();
    assertThat(known.of(64)).isEmpty();
  }
}
