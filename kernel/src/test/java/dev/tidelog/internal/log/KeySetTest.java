package dev.tidelog.internal.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class KeySetTest {
  @Test
  void answersAsAHashSetDoes() {
    Random random = new Random(1);
    KeySet keys = new KeySet();
    Set<String> plain = new HashSet<>();
    for (int i = 0; i < 200_000; i++) {
      String key =
          "å".repeat(i % 50_000 == 0 ? 200_000 : random.nextInt(9)) + random.nextInt(20_000);
      boolean isNew = plain.add(key);
      assertThat(List.of(!keys.contains(key), keys.add(key))).containsOnly(isNew);
    }
    KeySet copy = keys.copy();
    assertThat(plain.stream().filter(copy::contains).count()).isEqualTo(plain.size());
    assertThat(copy.add("")).isTrue();
    assertThat(keys.contains("")).isFalse();
  }
}
