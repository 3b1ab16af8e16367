package io.linekeeper.local.board;

import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.job.kafka.StatusRecord;
import io.linekeeper.schema.message.Status;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** All that the board keeps of one data topic. */
final class Watch {
  final TopicId id;
  final Names names;
  final Trust trust = new Trust();
  final Rates rates = new Rates();

  /** Null for a channel that the grid does not show. */
  final @Nullable PriceIndex prices;

  private final Timeline timeline = new Timeline();

  /**
   * @param names shared by the topics of a feed
   */
  Watch(TopicId id, Names names) {
    this.id = id;
    this.names = names;
    this.prices =
        switch (id.channel()) {
          case "odds" -> new PriceIndex(SharpApiPrices::read);
          case "lines" -> new PriceIndex(UnabatedPrices::read);
          default -> null;
        };
  }

  /** Whether the page shows anything of its rows but their rate. */
  boolean needsRows() {
    return prices != null || Names.comeFrom(id.channel()) || id.channel().equals(Plays.CHANNEL);
  }

  void add(StatusRecord record, long writtenAtMs) {
    Status status = record.status();
    trust.add(record);
    timeline.add(
        status.state().word(),
        Objects.requireNonNullElse(status.reason(), ""),
        writtenAtMs,
        status.state() == Status.State.RETIRED ? Long.MAX_VALUE : status.validUntil());
  }

  View.Topic view(long nowMs) {
    Trust.Verdict verdict = trust.verdict(nowMs);
    StatusRecord latest = trust.latest();
    return new View.Topic(
        id.toString(),
        id.feed(),
        verdict.state(),
        verdict.reason(),
        verdict.detail(),
        verdict.since(),
        latest == null ? 0 : latest.status().lastFrameAt(),
        latest == null ? List.of() : latest.status().staleBooks(),
        timeline.view(nowMs),
        rates.view(nowMs));
  }
}
