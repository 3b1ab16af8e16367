package io.linekeeper.local.board;

import io.linekeeper.client.Row;
import io.linekeeper.client.TopicObserver;
import io.linekeeper.client.TopicStatus;
import io.linekeeper.client.Trust;
import io.linekeeper.client.prices.BookOverrides;
import io.linekeeper.client.prices.PriceMappings;
import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.kafka.Topics;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the data topics have shown. The follower writes it; the server's threads view it. */
final class Screen implements TopicObserver {
  /** By topic name, in the configuration's order. */
  private final Map<String, Watch> watches = new LinkedHashMap<>();

  private final Set<String> playTopics = new HashSet<>();
  private final Plays plays = new Plays();
  private final Odds odds;
  private final Notices notices;

  Screen(JobConfig config, BookOverrides books, Notices notices) {
    Topics topics = new Topics(config.kafka());
    for (Feed feed : config.feeds()) {
      for (TopicId id : feed.topics()) {
        String topic = topics.data(id);
        watches.put(topic, new Watch(id, topic));
        if (id.channel().equals(Plays.CHANNEL)
            && !PriceMappings.use(feed.provider(), id.channel())) {
          playTopics.add(topic);
        }
      }
    }
    this.odds = new Odds(config, books, watches);
    this.notices = notices;
  }

  List<String> topics() {
    return List.copyOf(watches.keySet());
  }

  @Override
  public synchronized void onRecord(String topic, String key, @Nullable Row row, long timestampMs) {
    watch(topic).rates.count(timestampMs);
    odds.table.onRecord(topic, key, row, timestampMs);
    if (playTopics.contains(topic)) {
      plays.apply(topic, key, row);
    }
  }

  @Override
  public synchronized void onStartOver(String topic) {
    watch(topic).rates = new Rates();
    odds.table.onStartOver(topic);
    plays.clear(topic);
  }

  @Override
  public synchronized void onTrust(Trust trust) {
    watch(trust.topic()).trust = trust;
    odds.table.onTrust(trust);
  }

  @Override
  public synchronized void onStatus(TopicStatus status) {
    watch(status.topic()).add(status);
    odds.table.onStatus(status);
  }

  synchronized View view(Query query) {
    long nowMs = System.currentTimeMillis();
    List<Watch> all = List.copyOf(watches.values());
    boolean opensNotice =
        !query.open().isEmpty()
            && all.stream().noneMatch(watch -> watch.id.toString().equals(query.open()));
    return new View(
        nowMs,
        View.WINDOW_MS,
        notices.problem(),
        all.stream()
            .sorted(Comparator.comparingInt(watch -> Watch.WORST_FIRST.indexOf(watch.state(nowMs))))
            .map(watch -> watch.view(nowMs))
            .toList(),
        odds.view(query, nowMs),
        plays(nowMs),
        notices.repairs(all, nowMs),
        notices.rejects(),
        opensNotice ? notices.details(query.open(), all, nowMs) : null);
  }

  private View.Items<View.Play> plays(long nowMs) {
    boolean complete =
        playTopics.stream().allMatch(topic -> watch(topic).state(nowMs) == Trust.State.LIVE);
    return new View.Items<>(
        plays.view(row -> watch(row.topic()).trust.covers(row, nowMs)),
        complete ? "No plays." : "The plays are not known yet.");
  }

  private Watch watch(String topic) {
    return Objects.requireNonNull(watches.get(topic));
  }
}
