package io.linekeeper.local.cli;

import static java.util.stream.Collectors.joining;

import io.linekeeper.client.Row;
import io.linekeeper.client.TopicFollower;
import io.linekeeper.client.TopicObserver;
import io.linekeeper.client.TopicStatus;
import io.linekeeper.client.Trust;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.kafka.Topics;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One key as a consumer finds it now. */
final class CurrentRow implements TopicObserver {
  private final String key;

  // The follower's threads write these.
  private @Nullable Row row;
  private boolean foreign;

  /** The row of which the key names a part, as an alternate's price does. */
  private @Nullable String wholeKey;

  private Trust trust;

  private CurrentRow(String topic, String key) {
    this.key = key;
    this.trust = Trust.unread(topic);
  }

  static void print(JobConfig config, String topic, String key, Terminal terminal)
      throws InterruptedException {
    ViewCommand.requireReadable(config, List.of(topic, new Topics(config.kafka()).status()));
    CurrentRow current = new CurrentRow(topic, key);
    try (TopicFollower follower =
        TopicFollower.start(config.kafka().clientProperties(), List.of(topic), current)) {
      ViewCommand.catchUp(follower::awaitCaughtUp);
      current.print(terminal, System.currentTimeMillis());
    }
  }

  @Override
  public synchronized void onRecord(String topic, String changed, @Nullable Row next, long atMs) {
    if (changed.equals(key)) {
      row = next;
      foreign = false;
    } else if (key.startsWith(changed + "@")) {
      wholeKey = next == null ? null : changed;
    }
  }

  @Override
  public synchronized void onForeignRecord(String topic, String changed) {
    foreign |= changed.equals(key);
  }

  @Override
  public synchronized void onStartOver(String topic) {
    onRecord(topic, key, null, 0);
    wholeKey = null;
  }

  @Override
  public synchronized void onTrust(Trust next) {
    trust = next;
  }

  private synchronized void print(Terminal terminal, long nowMs) {
    terminal.label("Topic", trust.topic());
    terminal.label("Key", key);
    terminal.label("Row", row == null ? "none" : row);
    terminal.label(
        "Status", (trust.state().name().toLowerCase(Locale.ROOT) + "  " + why()).strip());
    terminal.label("Trusted", trusted(nowMs));
    if (row != null && row.envelope().has("offerable")) {
      boolean hasLadder = !row.row().path("alternateLines").isEmpty();
      terminal.label("Offerable", offer(row, nowMs) + (hasLadder ? " (the main line only)" : ""));
    }
  }

  private String why() {
    TopicStatus status = trust.status();
    String reason = status != null && status.detail().equals(trust.detail()) ? status.reason() : "";
    return Stream.of(reason, trust.detail()).filter(part -> !part.isEmpty()).collect(joining(": "));
  }

  private String trusted(long nowMs) {
    boolean live = trust.isComplete(null, nowMs);
    if (foreign) {
      return "no: someone else wrote the key's last record";
    }
    if (row == null && wholeKey != null) {
      return "it is no row, but may be a price of the row " + wholeKey + ". Explain that key.";
    }
    if (row == null) {
      return live
          ? "yes: the topic is live, so the provider has no such row"
          : "no: the topic is not live, so the row may be missing";
    }
    if (!trust.covers(row, nowMs)) {
      return nowMs <= trust.validUntil()
          ? "no: its scope is not proven, and the stream has not given it whole since the last gap"
          : "no: the status trusts no row";
    }
    if (live) {
      return "yes: the topic is live";
    }
    return trust.isComplete(row.scope(), nowMs)
        ? "yes: its scope " + row.scope() + " is proven"
        : "yes: the stream gave it whole, and nothing has been lost since";
  }

  private String offer(Row price, long nowMs) {
    if (price.doubt() != null) {
      return "no: it is in doubt (" + price.doubt() + ")";
    }
    if (!price.offerable()) {
      return "no: it is suspended, or has no price that can be read";
    }
    if (price.expiresAt() <= nowMs) {
      return "no: it expired at " + Instant.ofEpochMilli(price.expiresAt());
    }
    return trust.isStale(price) ? "no: its book has gone quiet" : "yes";
  }
}
