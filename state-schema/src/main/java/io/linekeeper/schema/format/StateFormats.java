package io.linekeeper.schema.format;

import io.linekeeper.connectors.api.GapReason;
import io.linekeeper.connectors.api.Origin;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.Version;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.schema.Shards;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.state.Doubt;
import io.linekeeper.schema.state.HeldRow;
import io.linekeeper.schema.state.PendingUpdates;
import io.linekeeper.schema.state.SavedOffsets;
import io.linekeeper.schema.state.ScopeState;
import io.linekeeper.schema.state.ShardState;
import io.linekeeper.schema.state.Split;
import io.linekeeper.schema.state.UnassignedSplits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The formats of what checkpoints and savepoints hold. */
public final class StateFormats {
  public static final Format<HeldRow> HELD_ROW =
      new Format<>("row", HeldRow.class, 2) {
        @Override
        void write(HeldRow row, FieldWriter out) throws IOException {
          out.code(row.standing.code).text(row.scope).optionalBytes(row.body);
          out.optionalBytes(row.shown).bytes(row.context);
          out.number(row.version.sequence())
              .number(row.version.modifiedMs())
              .text(row.origin.name());
          out.number(row.receivedAt).number(row.touchedAt).number(row.seenAt);
          out.count(row.lack).count(row.lackScans);
          out.number(row.versionAt).number(row.wholeAt).number(row.provenAt);
          out.number(row.aheadUntil).flag(row.scopeShown).optionalText(nameOf(row.shownDoubt));
          out.numbers(row.fieldTimes).flag(row.pending != null);
          if (row.pending != null) {
            out.text(row.pending.doubt().name())
                .bytes(row.pending.updates())
                .flag(row.pending.replaces());
            out.number(row.pending.sinceMs()).number(row.pending.lastAtMs());
          }
        }

        @Override
        HeldRow readFields(int stored, FieldReader in) throws IOException {
          return stored == 1 ? readVersion1(in) : readVersion2(in);
        }

        private HeldRow readVersion2(FieldReader in) throws IOException {
          HeldRow row = readVersion1(in);
          row.versionAt = in.number();
          row.wholeAt = in.number();
          row.provenAt = in.number();
          row.aheadUntil = in.number();
          row.scopeShown = in.flag();
          row.shownDoubt = doubt(in);
          row.fieldTimes = in.numbers();
          if (in.flag()) {
            row.pending =
                new PendingUpdates(
                    Doubt.valueOf(in.text()), in.bytes(), in.flag(), in.number(), in.number());
          }
          return row;
        }

        private HeldRow readVersion1(FieldReader in) throws IOException {
          HeldRow row = new HeldRow();
          row.standing = HeldRow.Standing.of(in.code());
          row.scope = in.text();
          row.body = in.optionalBytes();
          row.shown = in.optionalBytes();
          row.context = in.bytes();
          row.version = Version.NONE.highest(new Version(in.number(), in.number()));
          row.origin = Origin.valueOf(in.text());
          row.receivedAt = in.number();
          row.touchedAt = in.number();
          row.seenAt = in.number();
          row.lack = in.count();
          row.lackScans = in.count();
          row.versionAt = row.receivedAt;
          row.aheadUntil = row.origin == Origin.REPAIR ? row.receivedAt : 0;
          return row;
        }
      };

  public static final Format<ShardState> SHARD =
      new Format<>("shard", ShardState.class, 2) {
        @Override
        void write(ShardState shard, FieldWriter out) throws IOException {
          out.count(Shards.COUNT).texts(shard.foreignKeys).flag(shard.behind);
          out.each(
              shard.unpublishable.values(),
              unpublishable -> EventFormat.writeUnfit(unpublishable, out));
          out.count(StreamFormats.EVENT.version());
          out.each(shard.scans.values(), scan -> StreamFormats.EVENT.write(scan, out));
          out.each(
              shard.lostUntilMs.entrySet(),
              lost -> out.text(lost.getKey()).number(lost.getValue()));
          out.each(shard.doubts.entrySet(), key -> out.text(key.getKey()).text(key.getValue()));
        }

        @Override
        ShardState readFields(int stored, FieldReader in) throws IOException {
          int shards = in.count();
          if (shards != Shards.COUNT) {
            throw new IOException(
                "The state has " + shards + " shards a topic, not " + Shards.COUNT + ".");
          }
          return stored == 1 ? readVersion1(in) : readVersion2(in);
        }

        private ShardState readVersion1(FieldReader in) throws IOException {
          ShardState shard = new ShardState();
          in.texts()
              .forEach(
                  key ->
                      shard.unpublishable.put(
                          key, new Event.UnpublishableRow(key, Scope.WHOLE, true)));
          shard.foreignKeys.addAll(in.texts());
          shard.behind = in.flag();
          if (in.flag()) {
            Event.Begin scan = (Event.Begin) StreamFormats.EVENT.readFields(1, in);
            shard.scans.put(scan.scope(), scan);
          }
          return shard;
        }

        private ShardState readVersion2(FieldReader in) throws IOException {
          ShardState shard = new ShardState();
          shard.foreignKeys.addAll(in.texts());
          shard.behind = in.flag();
          in.each(() -> EventFormat.readUnfit(in))
              .forEach(
                  unpublishable -> shard.unpublishable.put(unpublishable.key(), unpublishable));
          int events = in.count();
          in.each(() -> (Event.Begin) StreamFormats.EVENT.read(events, in.data()))
              .forEach(scan -> shard.scans.put(scan.scope(), scan));
          shard.lostUntilMs.putAll(in.map(in::text, in::number));
          shard.doubts.putAll(in.map(in::text, in::text));
          return shard;
        }
      };

  public static final Format<ScopeState> SCOPE =
      new Format<>("scope", ScopeState.class, 2) {
        @Override
        void write(ScopeState scope, FieldWriter out) throws IOException {
          out.each(scope.gapReasons, reason -> out.text(reason.word())).text(scope.gapDetail);
          out.number(scope.gapUntil).number(scope.urgentAt).number(scope.choreAt);
          out.number(scope.intactAt).count(scope.drifts);
          out.number(scope.scannedAt).number(scope.lagMs);
        }

        @Override
        ScopeState readFields(int stored, FieldReader in) throws IOException {
          ScopeState scope = new ScopeState();
          scope.gapReasons.addAll(in.each(() -> GapReason.of(in.text())));
          scope.gapDetail = in.text();
          scope.gapUntil = in.number();
          scope.urgentAt = in.number();
          scope.choreAt = in.number();
          if (stored == 1) {
            // The request in flight, its time and its tries, none of which outlives a connection.
            in.text();
            in.number();
            in.count();
          } else {
            scope.intactAt = in.number();
            scope.drifts = in.count();
          }
          scope.scannedAt = in.number();
          scope.lagMs = in.number();
          return scope;
        }
      };

  public static final Format<Split> SPLIT =
      new Format<>("split", Split.class, 2) {
        @Override
        void write(Split split, FieldWriter out) throws IOException {
          out.text(split.feed()).text(split.connection()).texts(split.channels());
          out.text(split.fingerprint()).bytes(split.sealedCursor()).text(split.memo());
          out.each(
              split.offsets().entrySet(),
              saved ->
                  out.text(saved.getKey())
                      .text(saved.getValue().topicId())
                      .each(saved.getValue().offsets(), out::number)
                      .each(saved.getValue().leaderEpochs(), out::count));
          out.each(
              split.requestsByDay().entrySet(),
              day -> out.number(day.getKey()).number(day.getValue()));
          out.number(split.run()).number(split.position()).number(split.savedAt());
        }

        @Override
        Split readFields(int stored, FieldReader in) throws IOException {
          return new Split(
              in.text(),
              in.text(),
              in.texts(),
              in.text(),
              in.bytes(),
              in.text(),
              in.map(
                  in::text,
                  () ->
                      new SavedOffsets(
                          in.text(),
                          in.each(in::number),
                          stored == 1 ? List.of() : in.each(in::count))),
              in.map(in::number, in::number),
              in.number(),
              in.number(),
              in.number());
        }
      };

  public static final Format<UnassignedSplits> UNASSIGNED_SPLITS =
      new Format<>("enumerator", UnassignedSplits.class, SPLIT.version()) {
        @Override
        void write(UnassignedSplits value, FieldWriter out) throws IOException {
          out.each(value.splits(), split -> SPLIT.write(split, out));
        }

        @Override
        UnassignedSplits readFields(int stored, FieldReader in) throws IOException {
          return new UnassignedSplits(in.each(() -> SPLIT.readFields(stored, in)));
        }
      };

  private StateFormats() {}

  /** Reads a row that this very process wrote, as the cache does. */
  public static HeldRow heldRow(Slice bytes) {
    try {
      return HELD_ROW.fromBytes(HELD_ROW.version(), bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A row behind a byte with its version, for read-back, which the journal keeps. */
  public static Slice versionedRow(HeldRow row) {
    byte[] fields = HELD_ROW.toBytes(row);
    byte version = (byte) HELD_ROW.version();
    return Slice.of(ByteBuffer.allocate(1 + fields.length).put(version).put(fields).array());
  }

  public static HeldRow versionedRow(Slice bytes) {
    try {
      Slice fields = new Slice(bytes.array(), bytes.offset() + 1, bytes.length() - 1);
      return HELD_ROW.fromBytes(bytes.array()[bytes.offset()], fields);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static @Nullable String nameOf(@Nullable Doubt doubt) {
    return doubt == null ? null : doubt.name();
  }

  private static @Nullable Doubt doubt(FieldReader in) throws IOException {
    String name = in.optionalText();
    return name == null ? null : Doubt.valueOf(name);
  }
}
