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
import io.linekeeper.schema.event.LinkState;
import io.linekeeper.schema.event.ScanKind;
import io.linekeeper.schema.message.Status;
import io.linekeeper.schema.state.Doubt;
import io.linekeeper.schema.state.HeldRow;
import io.linekeeper.schema.state.PendingUpdates;
import io.linekeeper.schema.state.SavedOffsets;
import io.linekeeper.schema.state.ScopeState;
import io.linekeeper.schema.state.ShardState;
import io.linekeeper.schema.state.Split;
import io.linekeeper.schema.state.UnassignedSplits;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Pins the bytes that are stored today. Once they are released, a change needs a new version. */
final class FormatTwoTest {
  private static final TopicId TOPIC = new TopicId("f", "c");
  private static final Event.Begin BEGIN =
      new Event.Begin(TOPIC, 1, "s", ScanKind.REST, 2, List.of("part"), 9);
  private static final List<Batch> BATCHES = List.of(new Batch(2, Slice.of("packed")));
  private static final Status STATUS =
      new Status(
          TOPIC,
          "p",
          Status.State.SYNCING,
          "reason",
          null,
          2,
          3,
          4,
          5,
          List.of("book"),
          new Status.Proof(List.of("s"), List.of("t"), 6, 7),
          new Status.Counts(8, 9, 10));
  private static final Split SPLIT =
      new Split(
          "f",
          "ws",
          List.of("c"),
          "print",
          new byte[] {-1},
          "memo",
          Map.of("c", new SavedOffsets("id", List.of(1L, 2L), List.of(8, 9))),
          Map.of(3L, 4L),
          5,
          6,
          7);

  static Stream<Sample<?>> samples() {
    Stream<Event> events =
        Stream.of(
            new Event.Rows(TOPIC, 1, Origin.STREAM, true, 3, BATCHES),
            BEGIN,
            new Event.End(TOPIC, 1, "s", true, 2),
            new Event.Scopes(TOPIC, 1, List.of(new Scope("s", 2, 3, true, false))),
            new Event.Retain(TOPIC, 1, List.of("s", "é")),
            new Event.Anchor(TOPIC, 1, 2),
            new Event.Check(TOPIC, 1, 2, true),
            new Event.Republish(TOPIC, 1),
            new Event.Published(TOPIC, 1, STATUS, "owner"),
            new Event.Restored(TOPIC, 1, 2, 3),
            new Event.Reject(TOPIC, 1, "reason", "detail", "sample"),
            new Event.Tick(TOPIC, 1, LinkState.UP, "reason", null, 2, 3, List.of("book"), 4),
            new Event.Gap(TOPIC, 1, "s", GapReason.PROVIDER_GAP, "detail", 2, true),
            new Event.Outcome(TOPIC, 1, "s", "id", 2, 3, true, "failure"),
            new Event.Chore(TOPIC, 1, "s"),
            new Event.Evidence(TOPIC, 1, "s", Event.Evidence.Kind.CORRECTED, 2),
            new Event.Progress(
                TOPIC, 1, 2, 3, List.of(new Event.UnpublishableRow("key", "s", true)), 4));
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
  <T> void formatTwoIsWrittenAndReadAsItIsPinned(Sample<T> sample) throws IOException {
    assertThat(sample.format().version()).isEqualTo(2);
    assertThat(sample + "=" + HexFormat.of().formatHex(sample.format().toBytes(sample.value())))
        .isEqualTo(sample + "=" + PinnedBytes.hex(2, sample.toString()));
    assertThat(sample.format().fromBytes(2, PinnedBytes.of(2, sample.toString())))
        .usingRecursiveComparison()
        .isEqualTo(sample.value());
  }

  @Test
  void everyStoredFormatAndEveryKindOfEventIsPinned() throws IllegalAccessException {
    List<Format<?>> stored = FormatTest.formats();
    stored.removeAll(
        List.of(StreamFormats.SHARD_EVENT, StreamFormats.OUTGOING, StreamFormats.STATUS));

    assertThat(samples().<Format<?>>map(Sample::format)).containsAll(stored);
    assertThat(samples().<Class<?>>map(sample -> sample.value().getClass()))
        .contains(Event.class.getPermittedSubclasses());
  }

  @Test
  void noStoredNameOrCodeIsLost() {
    assertThat(names(Origin.values())).contains("SNAPSHOT", "STREAM", "REPAIR", "READ_BACK");
    assertThat(names(ScanKind.values()))
        .contains("SNAPSHOT", "REST", "REST_CORRECTING", "READ_BACK", "READ_BACK_TAIL");
    assertThat(names(Doubt.values()))
        .contains(
            "VERSION_CONFLICT",
            "OLDER_UPDATE",
            "OLDER_PAGE",
            "LATE_FRAME",
            "PARTIAL_UPDATE",
            "SHARED_ID");
    assertThat(names(Event.Evidence.Kind.values())).contains("DISCARDED", "ONLY_DISCARDED");
    assertThat("PWOURA".chars().mapToObj(code -> HeldRow.Standing.of((char) code).name()))
        .containsExactly("PUBLISHED", "WITHHELD", "OVERSIZED", "UNREADABLE", "REMOVED", "ABSENT");
  }

  private static List<String> names(Enum<?>[] constants) {
    return Arrays.stream(constants).map(Enum::name).toList();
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
    row.versionAt = 8;
    row.wholeAt = 9;
    row.provenAt = 10;
    row.aheadUntil = 11;
    row.scopeShown = true;
    row.shownDoubt = Doubt.OLDER_PAGE;
    row.fieldTimes = new long[] {14, 15};
    row.pending = new PendingUpdates(Doubt.LATE_FRAME, Slice.of("updates").array(), true, 12, 13);
    return row;
  }

  private static ShardState shard() {
    ShardState shard = new ShardState();
    shard.scans.put("s", BEGIN);
    shard.behind = true;
    shard.lostUntilMs.put("s", 3L);
    shard.unpublishable.put("unfit", new Event.UnpublishableRow("unfit", "s", false));
    shard.doubts.put("doubted", "s");
    shard.foreignKeys.add("foreign");
    return shard;
  }

  private static ScopeState scope() {
    ScopeState scope = new ScopeState();
    scope.gapReasons.add(GapReason.PROVIDER_GAP);
    scope.gapDetail = "detail";
    scope.gapUntil = 1;
    scope.urgentAt = 2;
    scope.choreAt = 3;
    scope.intactAt = 4;
    scope.drifts = 5;
    scope.scannedAt = 6;
    scope.lagMs = 7;
    return scope;
  }
}
