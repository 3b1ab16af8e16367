package io.linekeeper.local.board;

import io.linekeeper.client.TopicStatus;
import io.linekeeper.client.Trust;
import io.linekeeper.client.Trust.State;
import io.linekeeper.connectors.api.TopicId;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** What the board keeps of one data topic, apart from its rows. */
final class Watch {
  static final List<State> WORST_FIRST =
      List.of(
          State.HALTED,
          State.DOWN,
          State.EXPIRED,
          State.UNKNOWN,
          State.SYNCING,
          State.READING,
          State.RETIRED,
          State.LIVE);

  final TopicId id;
  final ProofHistory proofs = new ProofHistory();
  Rates rates = new Rates();
  Trust trust;

  private final Timeline timeline = new Timeline();
  private long lastWrittenAtMs;

  Watch(TopicId id, String topic) {
    this.id = id;
    this.trust = Trust.unread(topic);
  }

  /** The statuses come once more when their topic is read again. */
  void add(TopicStatus status) {
    if (!status.state().isEmpty() && status.writtenAt() >= lastWrittenAtMs) {
      lastWrittenAtMs = status.writtenAt();
      proofs.add(status);
      timeline.add(
          status.state(),
          status.reason(),
          status.writtenAt(),
          status.state().equals("retired") ? Long.MAX_VALUE : status.validUntil());
    }
  }

  /** A view can come between a trust's last moment and the follower's news of it. */
  State state(long nowMs) {
    return trust.validUntil() != 0 && nowMs > trust.validUntil() ? State.EXPIRED : trust.state();
  }

  /** The newest status; a blank one if there is none. */
  TopicStatus status() {
    return Objects.requireNonNullElseGet(
        trust.status(), () -> TopicStatus.parse(trust.topic(), null, 0));
  }

  View.Topic view(long nowMs) {
    State state = state(nowMs);
    String word = state.name().toLowerCase(Locale.ROOT);
    TopicStatus status = status();
    // An expired status's reason is the past, and must not pass for what is happening.
    boolean stands = status.state().equals(word);
    return new View.Topic(
        id.toString(),
        id.feed(),
        word,
        stands ? status.reason() : "",
        trust.detail(),
        stands ? status.since() : state == State.EXPIRED ? status.validUntil() : 0,
        status.lastFrameAt(),
        stands ? status.liveScopes().size() : 0,
        stands ? status.unprovenScopes() : List.of(),
        trust.staleBooks().stream().sorted().toList(),
        timeline.view(nowMs),
        rates.view(nowMs));
  }
}
