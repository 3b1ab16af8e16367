package io.linekeeper.simulator.sharpapi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.ArmedFaults;
import io.linekeeper.simulator.Frame;
import io.linekeeper.simulator.Json;
import io.linekeeper.simulator.Stream;
import io.linekeeper.simulator.sharpapi.Change.Edit;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** One stream's life on either transport: opening, live changes, skipping and heartbeats. */
abstract sealed class Subscriber permits SseSubscriber, WebSocketSubscriber {
  /** What every subscriber shares with the provider. */
  record Context(Store store, ArmedFaults armed, long heartbeatMs) {}

  /** A client this far behind has its live changes skipped. */
  private static final long SKIP_BACKLOG_BYTES = 8 << 20;

  /** And one that stays so far behind for this long is disconnected. */
  private static final long MAX_SKIP_MS = 10_000;

  final Context context;
  final Stream stream;
  final Set<Channel> channels;
  Filter filter;

  private long heartbeatAtMs;
  private long shownSequence;
  private boolean frozen;
  private int skipped;
  private long skippingSinceMs;

  Subscriber(Context context, Stream stream, Set<Channel> channels, Filter filter, long nowMs) {
    this.context = context;
    this.stream = stream;
    this.channels = channels;
    this.filter = filter;
    this.heartbeatAtMs = nowMs;
    this.shownSequence = context.store().log().counter();
  }

  /** Sends everything up to and including {@code snapshot:complete}. */
  abstract void begin(long nowMs);

  /** A message that is not a change, named as the transport names messages. */
  abstract Frame message(String type, ObjectNode fields);

  /** The frames that tell this client of new or changed rows. */
  abstract List<Frame> upserts(Change change, List<Edit> edits, boolean replay);

  abstract List<Frame> removals(Change change, List<String> keys, boolean replay);

  abstract void sendSnapshot(Channel channel, List<JsonNode> rows);

  abstract ObjectNode heartbeatFields();

  abstract void displace();

  abstract void closeForSlowness();

  /** Tells the client that a book has gone quiet. */
  abstract void reportQuiet(String book, long nowMs);

  final void deliver(Change change, boolean skip) {
    List<Frame> frames = frozen ? List.of() : frames(change, false);
    if (frames.isEmpty()) {
      return;
    }
    if (skip || isCongested()) {
      if (skipped == 0) {
        skippingSinceMs = change.atMs();
      }
      skipped += frames.size();
    } else {
      admitSkips();
      frames.forEach(stream::sendChange);
    }
  }

  final void advance(long nowMs) {
    if (!isCongested()) {
      admitSkips();
    } else if (skipped > 0 && nowMs - skippingSinceMs > MAX_SKIP_MS) {
      closeForSlowness();
    }
    if (nowMs - heartbeatAtMs >= context.heartbeatMs()) {
      heartbeatAtMs = nowMs;
      if (!frozen) {
        if (!context.armed().isArmed(SharpApiFault.QUIET_SLATE)) {
          context.store().log().skipAhead();
        }
        shownSequence = context.store().log().counter();
      }
      send("heartbeat", sequenced(heartbeatFields(), shownSequence).put("timestamp", time(nowMs)));
    }
  }

  /** From now on this stream gets heartbeats with one sequence number, and no change. */
  final void freeze() {
    frozen = true;
  }

  final void admitSkips() {
    if (skipped > 0) {
      ObjectNode notice =
          Json.object().put("reason", "backpressure").put("message", "Live changes were skipped");
      send(
          "resync_required",
          stream.framing() == Stream.Framing.SSE ? notice : notice.put("dropped", skipped));
      skipped = 0;
    }
  }

  final void send(String type, ObjectNode fields) {
    stream.send(message(type, fields));
  }

  final void closeWithError(String code, int closeCode, String reason) {
    stream.closeWith(message("error", Errors.describe(code)), closeCode, reason);
  }

  /** A row that enters or leaves the filter is, to this client, a new or a removed row. */
  final List<Frame> frames(Change change, boolean replay) {
    if (!channels.contains(change.channel())) {
      return List.of();
    }
    List<Edit> shown = new ArrayList<>();
    List<String> gone = new ArrayList<>();
    for (Edit edit : change.edits()) {
      boolean wasShown = filter.passes(edit.before());
      if (filter.passes(edit.after())) {
        shown.add(wasShown ? edit : new Edit(edit.key(), null, edit.after()));
      } else if (wasShown) {
        gone.add(edit.key());
      }
    }
    List<Frame> frames = new ArrayList<>();
    if (!shown.isEmpty()) {
      frames.addAll(upserts(change, shown, replay));
    }
    if (!gone.isEmpty()) {
      frames.addAll(removals(change, gone, replay));
    }
    List<String> keys = change.edits().stream().map(Edit::key).toList();
    frames.replaceAll(frame -> frame.about(change.channel().wireName(), keys));
    return frames;
  }

  final List<Frame> replayFrames(List<Change> changes) {
    return changes.stream().flatMap(change -> frames(change, true).stream()).toList();
  }

  /** The fields of {@code connected} that both transports have. */
  final ObjectNode connected(Resume resume, List<String> resumableChannels, long nowMs) {
    ObjectNode fields = Json.object().put("stream_id", "stream_" + nowMs);
    fields
        .putObject("resume")
        .put("durable", false)
        .put("enabled", !context.armed().isArmed(SharpApiFault.RESUME_DISABLED))
        .put("scope", "process_local")
        .set("resumable_channels", Json.array(resumableChannels));
    if (resume.outcome() != Resume.Outcome.NO_CURSOR) {
      fields.put("resumed", resume.isAccepted());
    }
    if (resume.outcome() == Resume.Outcome.REFUSED) {
      fields.put("fallback_reason", resume.fallbackReason());
    }
    return fields;
  }

  /** Sends these channels' rows, and returns the {@code snapshot:complete} that must follow. */
  final ObjectNode snapshot(Set<Channel> wanted, Resume resume, long nowMs) {
    List<JsonNode> odds = List.of();
    for (Channel channel : wanted) {
      if (channel != Channel.CLOSING_LINE) {
        List<JsonNode> rows = visibleRows(channel);
        sendSnapshot(channel, rows);
        odds = channel == Channel.ODDS ? rows : odds;
      }
    }
    ObjectNode complete =
        Json.object().put("timestamp", time(nowMs)).put("total_odds", odds.size());
    complete.set(
        "books", Json.array(odds.stream().map(row -> row.path("sportsbook")).distinct().toList()));
    if (resume.fallbackReason() != null) {
      complete.put("mode", "full_resync").put("fallback_reason", resume.fallbackReason());
    }
    return complete;
  }

  final List<JsonNode> visibleRows(Channel channel) {
    return context.store().table(channel).rows().values().stream().filter(filter::passes).toList();
  }

  /** One part of a snapshot; {@code number} counts from 1. */
  record Chunk(List<JsonNode> rows, int offset, int number, int count) {}

  /** Sends rows in chunks of at most {@code limit}, and splits even a small table. */
  final void sendChunks(List<JsonNode> rows, int limit, Function<Chunk, Frame> framer) {
    int size = Math.min(limit, Math.max(5, rows.size() / 2));
    int count = (rows.size() + size - 1) / size;
    boolean cut = count > 0 && context.armed().fires(SharpApiFault.CUT_SNAPSHOT);
    stream.sendLazily(
        IntStream.range(0, cut ? 1 : count)
            .mapToObj(
                i ->
                    new Chunk(
                        rows.subList(i * size, Math.min(rows.size(), (i + 1) * size)),
                        i * size,
                        i + 1,
                        count))
            .map(framer)
            .iterator());
    if (cut) {
      stream.drop();
    }
  }

  static ObjectNode sequenced(ObjectNode fields, long sequence) {
    return fields.put("seq", sequence).put("global_seq", Long.toString(sequence));
  }

  static ObjectNode listing(String field, List<?> items) {
    ObjectNode fields = Json.object();
    fields.set(field, Json.array(items));
    return fields.put("count", items.size());
  }

  static String time(long epochMs) {
    return Instant.ofEpochMilli(epochMs).toString();
  }

  private boolean isCongested() {
    return stream.backlogBytes() > SKIP_BACKLOG_BYTES;
  }
}
