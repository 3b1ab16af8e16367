package io.linekeeper.schema.event;

import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.schema.Shards;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

final class BatchTest {

  @Property(seed = "1", tries = 100)
  void eachChangeComesOutOfItsKeysShardInOrder(@ForAll("changes") List<Change> changes) {
    Batch.Packer packer = new Batch.Packer();
    changes.forEach(packer::add);
    long bound = packer.bytes();

    List<Batch> batches = packer.drain();

    assertThat(unpack(batches)).isEqualTo(byShard(changes));
    assertThat(batches).allMatch(batch -> batch.packed().length() > 0);
    assertThat(batches.stream().mapToLong(batch -> batch.packed().length()).sum())
        .isLessThanOrEqualTo(bound);
    assertThat(packer.bytes()).isZero();
    assertThat(packer.drain()).isEmpty();
  }

  @Property(seed = "2", tries = 100)
  void batchesJoinInOrderAndOutliveThePackersReuse(
      @ForAll("changes") List<Change> first, @ForAll("changes") List<Change> second) {
    Batch.Packer packer = new Batch.Packer();
    first.forEach(packer::add);
    List<Batch> earlier = packer.drain();

    second.forEach(packer::add);
    earlier.forEach(packer::add);

    List<Change> both = new ArrayList<>(second);
    both.addAll(first);
    assertThat(unpack(packer.drain())).isEqualTo(byShard(both));
    assertThat(unpack(earlier)).isEqualTo(byShard(first));
  }

  /** The journal stores these bytes. */
  @Test
  void thePackingNeverChanges() {
    Batch.Packer packer = new Batch.Packer();
    packer.add(new Change(Change.Kind.MERGE, "k", "s", Slice.of("b".repeat(130)), Slice.of("c")));
    for (String kind : List.of("REPLACE", "PATCH", "REMOVE", "ADOPT", "FOREIGN")) {
      packer.add(Change.of(Change.Kind.valueOf(kind), "k", Slice.EMPTY));
    }

    assertThat(HexFormat.of().formatHex(packer.drain().get(0).packed().toArray()))
        .isEqualTo(
            "4d016b01738201"
                + "62".repeat(130)
                + "0163"
                + "52016b000000"
                + "50016b000000"
                + "44016b000000"
                + "41016b000000"
                + "46016b000000");
  }

  /**
   * Lengths lie on both sides of each step of a varint, and of the size of a buffer that is kept.
   */
  @Provide
  Arbitrary<List<Change>> changes() {
    Arbitrary<String> text = Arbitraries.strings().withChars("a7:é").ofMaxLength(3);
    Arbitrary<Slice> bytes =
        Arbitraries.of(0, 1, 127, 128, 16_383, 16_384, 70_000)
            .map(length -> new Slice(Slice.of("<" + "x".repeat(length) + ">").array(), 1, length));
    return Combinators.combine(Arbitraries.of(Change.Kind.class), text, text, bytes, bytes)
        .as(Change::new)
        .list()
        .ofMaxSize(30);
  }

  private static List<String> unpack(List<Batch> batches) {
    List<String> changes = new ArrayList<>();
    batches.forEach(batch -> batch.forEach(change -> changes.add(batch.shard() + " " + change)));
    return changes;
  }

  private static List<String> byShard(List<Change> changes) {
    return changes.stream()
        .sorted(Comparator.comparingInt(change -> Shards.of(change.key())))
        .map(change -> Shards.of(change.key()) + " " + change)
        .toList();
  }
}
