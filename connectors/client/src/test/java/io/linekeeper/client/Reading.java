package io.linekeeper.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.client.TrustedRows.Lapsed;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** One topic of one partition, read by hand into the client's parts, on a clock that is set. */
final class Reading {
  static final String TOPIC = "p.feed.odds";
  static final long TOMBSTONE_MS = 60_000;
  static final long VALID_MS = 10_000;

  long nowMs = 1_000_000;
  final Map<String, Row> held = new TreeMap<>();
  final List<String> told = new ArrayList<>();
  Runnable duringChange = () -> {};
  final TrustFilter<Row> filter;
  final TopicTrustTracker topic;
  private final TopicObserver observer;
  private long offset;

  Reading() {
    this(Lapsed.WITHDRAW, "id");
  }

  Reading(Lapsed lapsed, String topicId) {
    Listener<Row> listener =
        new Listener<>() {
          @Override
          public void onChange(Row before, Row after) {
            String key = (after == null ? before : after).key();
            assertThat(after == null ? held.remove(key) : held.put(key, after)).isEqualTo(before);
            told.add((after == null ? "-" : "+") + key);
            duringChange.run();
          }

          @Override
          public void onTrust(Trust trust) {
            told.add(trust.state().name());
          }
        };
    filter = new TrustFilter<>(new TrustedRows.RowRule(lapsed), listener, () -> nowMs);
    observer = new TrustedRows.RowObserver(filter);
    topic = new TopicTrustTracker(TOPIC, new TopicProgress("p.status"), observer);
    topic.rows.start(new TopicIdentity(topicId, 1, TOMBSTONE_MS), nowMs);
    topic.statuses.start(new TopicIdentity("other", 1, TOMBSTONE_MS), nowMs);
    topic.statuses.onHeads(new long[] {0}, nowMs);
  }

  /** Each further field of the envelope ends with a comma. */
  Reading row(String key, String fields) {
    String envelope = "{'key':'%s',%s'row':{'sportsbook':'%s','n':%d}}";
    return record(key, bytes(envelope.formatted(key, fields, key, offset)));
  }

  Reading record(String key, byte[] value) {
    topic.rows.onRecord(0, offset++, nowMs);
    observer.onRecord(TOPIC, key, Row.parse(TOPIC, key, value), nowMs);
    return this;
  }

  Reading skip() {
    offset++;
    return this;
  }

  /** A status whose offsets end so many records after those that have been read. */
  Reading status(String fields, int unread) {
    String status = "{'endOffsets':[%d],'asOf':%d,'validUntil':%d,%s}";
    return status(bytes(status.formatted(offset + unread, nowMs, nowMs + VALID_MS, fields)));
  }

  Reading status(byte[] value) {
    topic.onStatus(TopicStatus.parse(TOPIC, value, nowMs), nowMs);
    topic.tell(nowMs);
    return this;
  }

  Reading live() {
    return status("'state':'live'", 0).lookUp().head();
  }

  Reading lookUp() {
    topic.onLookupStart();
    topic.onSameTopic();
    return this;
  }

  Reading head() {
    topic.rows.onHeads(new long[] {offset}, nowMs);
    return advance();
  }

  Reading advance() {
    topic.advance();
    topic.tell(nowMs);
    return this;
  }

  /** Lets time pass, and does only what the timer would have been woken for. */
  Reading pass(long ms) {
    long deadlineMs = Math.min(topic.changesAtMs(), filter.onTime());
    nowMs += ms;
    if (nowMs >= deadlineMs) {
      topic.tell(nowMs);
      filter.onTime();
    }
    return this;
  }

  /** What the listener holds, which must be what the view answers. */
  Set<String> keys() {
    assertThat(filter.admitted(TOPIC)).containsExactlyInAnyOrderElementsOf(held.values());
    return held.keySet();
  }

  Trust.State state() {
    return filter.trust(TOPIC).state();
  }

  static byte[] bytes(String json) {
    return json.replace('\'', '"').getBytes(UTF_8);
  }
}
