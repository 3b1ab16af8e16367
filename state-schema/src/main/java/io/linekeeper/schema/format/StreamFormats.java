package io.linekeeper.schema.format;

import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.schema.event.Emitted;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.event.ShardEvent;
import io.linekeeper.schema.message.Outgoing;
import io.linekeeper.schema.message.Status;
import java.io.IOException;

/**
 * The formats of what passes between operators. The journal stores {@link #EMITTED}, and within it
 * {@link #STATUS}, so a change to either needs a new version of {@link #EVENT}. The rest are never
 * stored, since checkpoints are aligned, and so change without a new version.
 */
public final class StreamFormats {
  public static final Format<Event> EVENT = new EventFormat();

  public static final Format<Emitted> EMITTED =
      new Format<>("emitted event", Emitted.class, EVENT.version()) {
        @Override
        void write(Emitted value, FieldWriter out) throws IOException {
          out.text(value.connection()).number(value.run()).number(value.position());
          EVENT.write(value.event(), out);
        }

        @Override
        Emitted readFields(int stored, FieldReader in) throws IOException {
          return new Emitted(in.text(), in.number(), in.number(), EVENT.readFields(stored, in));
        }
      };

  public static final Format<ShardEvent> SHARD_EVENT =
      new Format<>("shard event", ShardEvent.class, 1) {
        @Override
        void write(ShardEvent value, FieldWriter out) throws IOException {
          EVENT.write(value.event(), out.text(value.stateKey()).count(value.shard()));
        }

        @Override
        ShardEvent readFields(int stored, FieldReader in) throws IOException {
          return new ShardEvent(in.text(), in.count(), EVENT.readFields(EVENT.version(), in));
        }
      };

  public static final Format<Outgoing> OUTGOING =
      new Format<>("outgoing record", Outgoing.class, 1) {
        @Override
        void write(Outgoing value, FieldWriter out) throws IOException {
          out.text(value.topic())
              .bytes(value.key())
              .optionalBytes(value.value())
              .optionalBytes(value.stamp())
              .number(value.timestamp());
        }

        @Override
        Outgoing readFields(int stored, FieldReader in) throws IOException {
          return new Outgoing(
              in.text(), in.bytes(), in.optionalBytes(), in.optionalBytes(), in.number());
        }
      };

  public static final Format<Status> STATUS =
      new Format<>("status", Status.class, 1) {
        @Override
        void write(Status value, FieldWriter out) throws IOException {
          out.topic(value.topic()).text(value.provider()).text(value.state().name());
          out.optionalText(value.reason()).optionalText(value.detail());
          out.number(value.since()).number(value.asOf()).number(value.validUntil());
          out.number(value.lastFrameAt()).texts(value.staleBooks());
          out.texts(value.proof().liveScopes()).texts(value.proof().unprovenScopes());
          out.number(value.proof().freshSince()).number(value.proof().auditedAt());
          out.number(value.counts().doubts()).number(value.counts().discarded());
          out.number(value.counts().corrected());
          if (value.state() == Status.State.HALTED) {
            out.number(value.nextTryAt());
          }
        }

        @Override
        Status readFields(int stored, FieldReader in) throws IOException {
          TopicId topic = in.topic();
          String provider = in.text();
          Status.State state = Status.State.valueOf(in.text());
          return new Status(
              topic,
              provider,
              state,
              in.optionalText(),
              in.optionalText(),
              in.number(),
              in.number(),
              in.number(),
              in.number(),
              in.texts(),
              new Status.Proof(in.texts(), in.texts(), in.number(), in.number()),
              new Status.Counts(in.number(), in.number(), in.number()),
              state == Status.State.HALTED ? in.number() : 0);
        }
      };

  private StreamFormats() {}
}
