package io.linekeeper.job.guard;

import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.json.Slice;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PackedRowsTest {
  @Test
  void holdsWhatAMapWouldThroughGrowthCollisionsAndRemovals() {
    Random random = new Random(1);
    PackedRows rows = new PackedRows();
    Map<String, String> expected = new HashMap<>();
    for (int step = 0; step < 30_000; step++) {
      // "Aa" and "BB" have the same hash code.
      String key = (random.nextBoolean() ? "Aa" : "BB") + "é" + random.nextInt(1 + step / 50);
      int slot = rows.find(key);
      assertThat(rows.isUsed(slot) ? rows.row(slot).toString() : null).isEqualTo(expected.get(key));
      if (rows.isUsed(slot) && random.nextInt(3) == 0) {
        rows.remove(slot);
        expected.remove(key);
      } else {
        String row = step + "x".repeat(random.nextInt(100));
        rows.put(slot, key, Slice.of(row), row.length());
        expected.put(key, row);
      }
    }

    for (Map.Entry<String, String> entry : expected.entrySet()) {
      int slot = rows.find(entry.getKey());
      assertThat(rows.key(slot)).isEqualTo(entry.getKey());
      assertThat(rows.flags(slot)).isEqualTo(entry.getValue().length());
      rows.remove(slot);
    }
    assertThat(rows.bytes()).isZero();
    assertThat(IntStream.range(0, rows.slots())).noneMatch(rows::isUsed);
  }
}
