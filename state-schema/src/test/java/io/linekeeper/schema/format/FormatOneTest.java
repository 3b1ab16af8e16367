package io.linekeeper.schema.format;

import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.GapReason;
import io.linekeeper.connectors.api.Origin;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.connectors.api.Version;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.schema.event.Batch;
import io.linekeeper.schema.event.Emitted;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.event.ScanKind;
import io.linekeeper.schema.state.HeldRow;
import io.linekeeper.schema.state.SavedOffsets;
import io.linekeeper.schema.state.ScopeState;
import io.linekeeper.schema.state.ShardState;
import io.linekeeper.schema.state.Split;
import io.linekeeper.schema.state.UnassignedSplits;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Users' savepoints and journals hold these bytes of format 1, so they stay readable. */
final class FormatOneTest {
  private static final TopicId TOPIC = new TopicId("f", "c");
  private static final Event.Begin BEGIN =
      new Event.Begin(TOPIC, 1, "s", ScanKind.REST, 2, List.of());
  private static final List<Batch> BATCHES = List.of(new Batch(2, Slice.of("packed")));
  private static final Split SPLIT =
      new Split(
          "f",
          "ws",
          List.of("c"),
          "print",
          new byte[] {-1},
          "memo",
          Map.of("c", new SavedOffsets("id", List.of(1L, 2L), List.of())),
          Map.of(3L, 4L),
          5,
          6,
          7);

  /** What the bytes stand for today. */
  static Stream<Sample<?>> samples() {
    Stream<Event> events =
        Stream.of(
            new Event.Rows(TOPIC, 1, Origin.STREAM, true, Long.MAX_VALUE, BATCHES),
            BEGIN,
            new Event.End(TOPIC, 1, null, true, 0),
            new Event.Retain(TOPIC, 1, List.of("s", "é")),
            new Event.Anchor(TOPIC, 1, 2),
            new Event.Reject(TOPIC, 1, "reason", "detail", "sample"),
            new Event.Gap(TOPIC, 1, "s", GapReason.RESYNC, "detail", 2, true),
            new Event.Outcome(TOPIC, 1, "s", "id", 2, 3, false, "failure"));
    return Stream.<Sample<?>>concat(
        events.map(event -> new Sample<>(StreamFormats.EVENT, event)),
        Stream.of(
            new Sample<>(StreamFormats.EMITTED, new Emitted("ws", 3, 4, BEGIN)),
            new Sample<>(StateFormats.HELD_ROW, row()),
            new Sample<>(StateFormats.SHARD, shard()),
            new Sample<>(StateFormats.SCOPE, scope()),
            new Sample<>(StateFormats.SPLIT, SPLIT),
            new Sample<>(StateFormats.UNASSIGNED_SPLITS, new UnassignedSplits(List.of(SPLIT)))));
  }

  @ParameterizedTest
  @MethodSource("samples")
  <T> void whatFormatOneStoredIsStillRead(Sample<T> sample) throws IOException {
    assertThat(sample.format().fromBytes(1, PinnedBytes.of(1, sample.toString())))
        .usingRecursiveComparison()
        .isEqualTo(sample.value());
  }

  private static HeldRow row() {
    HeldRow row = new HeldRow();
    row.standing = HeldRow.Standing.PUBLISHED;
    row.scope = "s";
    row.body = Slice.of("body").array();
    row.shown = Slice.of("shown").array();
    row.context = Slice.of("context").array();
    row.version = new Version(1, 2);
    row.origin = Origin.REPAIR;
    row.receivedAt = 3;
    row.touchedAt = 4;
    row.seenAt = 5;
    row.lack = 6;
    row.lackScans = 7;
    row.versionAt = 3;
    row.aheadUntil = 3;
    return row;
  }

  private static ShardState shard() {
    ShardState shard = new ShardState();
    shard.scans.put("s", BEGIN);
    shard.unpublishable.put(
        "oversized", new Event.UnpublishableRow("oversized", Scope.WHOLE, true));
    shard.foreignKeys.add("foreign");
    return shard;
  }

  private static ScopeState scope() {
    ScopeState scope = new ScopeState();
    scope.gapReasons.add(GapReason.RESYNC);
    scope.gapDetail = "detail";
    scope.gapUntil = 1;
    scope.urgentAt = 2;
    scope.choreAt = 3;
    scope.scannedAt = 6;
    scope.lagMs = 7;
    return scope;
  }
}
