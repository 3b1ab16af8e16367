package io.linekeeper.schema.format;

import io.linekeeper.connectors.api.GapReason;
import io.linekeeper.connectors.api.Origin;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.schema.event.Batch;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.event.LinkState;
import io.linekeeper.schema.event.ScanKind;
import java.io.IOException;
import java.util.List;

/** An event: its topic, its time, a letter for its type, and that type's fields. */
final class EventFormat extends Format<Event> {
  EventFormat() {
    super("event", Event.class, 2);
  }

  @Override
  void write(Event event, FieldWriter out) throws IOException {
    out.topic(event.topic()).number(event.at());
    if (event instanceof Event.Rows e) {
      out.code('R').text(e.origin().name()).flag(e.replay()).number(e.madeAfter());
      out.each(e.batches(), batch -> out.count(batch.shard()).bytes(batch.packed()));
    } else if (event instanceof Event.Begin e) {
      out.code('B').text(e.scope()).text(e.kind().name()).number(e.asOf()).texts(e.parts());
      out.number(e.askedAt());
    } else if (event instanceof Event.End e) {
      out.code('E').optionalText(e.scope()).flag(e.complete()).number(e.reaches());
    } else if (event instanceof Event.Scopes e) {
      out.code('S').each(e.scopes(), scope -> writeScope(scope, out));
    } else if (event instanceof Event.Retain e) {
      out.code('K').texts(e.scopes());
    } else if (event instanceof Event.Anchor e) {
      out.code('A').number(e.marksBefore());
    } else if (event instanceof Event.Check e) {
      out.code('H').number(e.durableAt()).flag(e.ends());
    } else if (event instanceof Event.Republish) {
      out.code('W');
    } else if (event instanceof Event.Published e) {
      StreamFormats.STATUS.write(e.status(), out.code('U'));
      out.text(e.owner());
    } else if (event instanceof Event.Restored e) {
      out.code('F').number(e.run()).number(e.position());
    } else if (event instanceof Event.Reject e) {
      out.code('X').text(e.reason()).text(e.detail()).text(e.sample());
    } else if (event instanceof Event.Tick e) {
      out.code('T').text(e.link().name()).optionalText(e.reason()).optionalText(e.detail());
      out.number(e.lastFrameAt()).number(e.lastUpdateAt()).texts(e.staleBooks());
      out.number(e.nextTryAt());
    } else if (event instanceof Event.Gap e) {
      out.code('G').text(e.scope()).text(e.reason().word()).text(e.detail());
      out.number(e.until()).flag(e.urgent());
    } else if (event instanceof Event.Outcome e) {
      out.code(e.trailed() ? 'o' : 'O')
          .text(e.scope())
          .text(e.requestId())
          .number(e.beganAt())
          .number(e.lagMs());
      out.flag(e.partial()).optionalText(e.failure());
    } else if (event instanceof Event.Chore e) {
      out.code('C').text(e.scope());
    } else if (event instanceof Event.Evidence e) {
      out.code('V').text(e.scope()).text(e.kind().name()).number(e.count());
    } else if (event instanceof Event.Progress e) {
      out.code('P').count(e.shard()).number(e.durableAt());
      out.each(e.unpublishable(), unpublishable -> writeUnfit(unpublishable, out))
          .count(e.doubts());
    } else {
      throw new IOException("No format for " + event.getClass());
    }
  }

  @Override
  Event readFields(int stored, FieldReader in) throws IOException {
    TopicId topic = in.topic();
    long at = in.number();
    char type = in.code();
    return stored == 1 ? readVersion1(type, topic, at, in) : readVersion2(type, topic, at, in);
  }

  static void writeUnfit(Event.UnpublishableRow unpublishable, FieldWriter out) throws IOException {
    out.text(unpublishable.key()).text(unpublishable.scope()).flag(unpublishable.oversized());
  }

  static Event.UnpublishableRow readUnfit(FieldReader in) throws IOException {
    return new Event.UnpublishableRow(in.text(), in.text(), in.flag());
  }

  /** The events that format 1 journaled. Its source had held changes back until each load ended. */
  private static Event readVersion1(char type, TopicId topic, long at, FieldReader in)
      throws IOException {
    return switch (type) {
      case 'R' ->
          new Event.Rows(topic, at, Origin.valueOf(in.text()), true, Long.MAX_VALUE, batches(in));
      case 'B' ->
          new Event.Begin(
              topic, at, in.text(), ScanKind.valueOf(in.text()), in.number(), List.of());
      case 'E' -> new Event.End(topic, at, null, in.flag(), 0);
      case 'G' ->
          new Event.Gap(
              topic, at, in.text(), GapReason.of(in.text()), in.text(), in.number(), in.flag());
      case 'O' ->
          new Event.Outcome(
              topic, at, in.text(), in.text(), in.number(), in.number(), false, in.optionalText());
      case 'K', 'A', 'X' -> readVersion2(type, topic, at, in);
      default -> throw corrupt(type);
    };
  }

  private static Event readVersion2(char type, TopicId topic, long at, FieldReader in)
      throws IOException {
    return switch (type) {
      case 'R' ->
          new Event.Rows(topic, at, Origin.valueOf(in.text()), in.flag(), in.number(), batches(in));
      case 'B' ->
          new Event.Begin(
              topic,
              at,
              in.text(),
              ScanKind.valueOf(in.text()),
              in.number(),
              in.texts(),
              in.number());
      case 'E' -> new Event.End(topic, at, in.optionalText(), in.flag(), in.number());
      case 'S' ->
          new Event.Scopes(
              topic,
              at,
              in.each(() -> new Scope(in.text(), in.number(), in.number(), in.flag(), in.flag())));
      case 'K' -> new Event.Retain(topic, at, in.texts());
      case 'A' -> new Event.Anchor(topic, at, in.number());
      case 'H' -> new Event.Check(topic, at, in.number(), in.flag());
      case 'W' -> new Event.Republish(topic, at);
      case 'U' -> new Event.Published(topic, at, StreamFormats.STATUS.readFields(1, in), in.text());
      case 'F' -> new Event.Restored(topic, at, in.number(), in.number());
      case 'X' -> new Event.Reject(topic, at, in.text(), in.text(), in.text());
      case 'T' ->
          new Event.Tick(
              topic,
              at,
              LinkState.valueOf(in.text()),
              in.optionalText(),
              in.optionalText(),
              in.number(),
              in.number(),
              in.texts(),
              in.number());
      case 'G' ->
          new Event.Gap(
              topic, at, in.text(), GapReason.of(in.text()), in.text(), in.number(), in.flag());
      case 'O', 'o' ->
          new Event.Outcome(
              topic,
              at,
              in.text(),
              in.text(),
              in.number(),
              in.number(),
              in.flag(),
              in.optionalText(),
              type == 'o');
      case 'C' -> new Event.Chore(topic, at, in.text());
      case 'V' ->
          new Event.Evidence(
              topic, at, in.text(), Event.Evidence.Kind.valueOf(in.text()), in.number());
      case 'P' ->
          new Event.Progress(
              topic, at, in.count(), in.number(), in.each(() -> readUnfit(in)), in.count());
      default -> throw corrupt(type);
    };
  }

  private static void writeScope(Scope scope, FieldWriter out) throws IOException {
    out.text(scope.name()).number(scope.lagMs()).number(scope.auditIntervalMs());
    out.flag(scope.active()).flag(scope.metered());
  }

  private static List<Batch> batches(FieldReader in) throws IOException {
    return in.each(() -> new Batch(in.count(), Slice.of(in.bytes())));
  }

  private static IOException corrupt(char type) {
    return new IOException("A stored event is corrupt: its type is " + (int) type + ".");
  }
}
