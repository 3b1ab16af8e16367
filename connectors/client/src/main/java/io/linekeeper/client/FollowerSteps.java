package io.linekeeper.client;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/**
 * The steps of a {@link TopicFollower}. Its reading thread calls {@link #fetch}, which may wait for
 * Kafka, with no lock. All else runs under the follower's lock, and never waits for Kafka.
 */
final class FollowerSteps implements AutoCloseable {
  private static final Pattern DATA_TOPIC = Pattern.compile("([\\w.-]+)\\.[\\w-]+\\.[\\w-]+");
  private static final String JOBS_HEADER = "linekeeper";
  private static final Duration POLL = Duration.ofMillis(50);
  private static final Duration POLL_DURING_LOOKUP = Duration.ofMillis(5);
  private static final long MIN_LOOKUP_PAUSE_MS = 50;
  private static final long MAX_LOOKUP_PAUSE_MS = 1_000;

  /**
   * What one poll gave.
   *
   * @param heads of the topics whose positions some trust is waiting for
   */
  record Fetch(
      ConsumerRecords<String, byte[]> records,
      Map<TopicProgress, long[]> heads,
      @Nullable KafkaException failure) {}

  private final TopicObserver observer;
  private final LongSupplier clock;
  private final KafkaReader reader;
  private final TopicLookup lookup;
  private final Map<String, TopicTrustTracker> topics = new LinkedHashMap<>();

  /** Of the data topics and the status topics, by name. */
  private final Map<String, TopicProgress> logs = new HashMap<>();

  private Map<String, CompletableFuture<TopicIdentity>> answers = Map.of();
  private long askedAtMs;
  private long deadlineMs = Long.MAX_VALUE;

  FollowerSteps(
      Map<?, ?> kafka, Collection<String> names, TopicObserver observer, LongSupplier clock) {
    this.observer = observer;
    this.clock = clock;
    if (names.isEmpty()) {
      throw new IllegalArgumentException("Name at least one data topic.");
    }
    for (String name : names) {
      TopicProgress statuses = logs.computeIfAbsent(statusTopicOf(name), TopicProgress::new);
      topics.put(name, new TopicTrustTracker(name, statuses, observer));
    }
    topics.values().forEach(topic -> logs.put(topic.rows.name(), topic.rows));
    Map<String, Object> settings = new HashMap<>();
    if (kafka instanceof Properties layered) {
      layered.stringPropertyNames().forEach(name -> settings.put(name, layered.getProperty(name)));
    }
    kafka.forEach((name, value) -> settings.put(String.valueOf(name), value));
    reader = new KafkaReader(settings);
    try {
      lookup = new TopicLookup(settings);
    } catch (RuntimeException e) {
      reader.close();
      throw e;
    }
  }

  private static String statusTopicOf(String name) {
    Matcher parts = DATA_TOPIC.matcher(name);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "'" + name + "' is not a data topic. Write PREFIX.FEED.CHANNEL, as the job names them.");
    }
    return parts.group(1) + ".status";
  }

  Fetch fetch() throws InterruptedException {
    startLookupIfDue(clock.getAsLong());
    ConsumerRecords<String, byte[]> records = ConsumerRecords.empty();
    try {
      records = reader.poll(answers.isEmpty() ? POLL : POLL_DURING_LOOKUP);
      Map<TopicProgress, long[]> heads = new HashMap<>();
      long nowMs = clock.getAsLong();
      for (TopicTrustTracker topic : topics.values()) {
        if (topic.isWaiting(nowMs)) {
          heads.computeIfAbsent(topic.rows, reader::heads);
          heads.computeIfAbsent(topic.statuses, reader::heads);
        }
      }
      return new Fetch(records, heads, null);
    } catch (KafkaException e) {
      return new Fetch(records, Map.of(), e);
    }
  }

  private void startLookupIfDue(long nowMs) {
    long pauseMs = Math.abs(nowMs - askedAtMs);
    if (answers.isEmpty()
        && pauseMs >= MIN_LOOKUP_PAUSE_MS
        && (pauseMs >= MAX_LOOKUP_PAUSE_MS
            || topics.values().stream().anyMatch(TopicTrustTracker::needsLookup))) {
      askedAtMs = nowMs;
      topics.values().forEach(TopicTrustTracker::onLookupStart);
      answers = lookup.start(logs.keySet(), nowMs);
    }
  }

  void take(Fetch fetch) {
    // Statuses come first, so that no row is shown under one that has been withdrawn.
    if (takeStatuses(fetch.records())) {
      tellTrust();
    }
    takeRows(fetch.records());
    if (fetch.failure() != null) {
      giveUp(fetch.failure());
    }
    boolean answered =
        !answers.isEmpty() && answers.values().stream().allMatch(CompletableFuture::isDone);
    if (answered || !fetch.heads().isEmpty()) {
      Set<TopicProgress> atHead = new HashSet<>();
      fetch.heads().entrySet().stream()
          .filter(heads -> heads.getKey().onHeads(heads.getValue(), clock.getAsLong()))
          .forEach(heads -> atHead.add(heads.getKey()));
      if (answered) {
        takeAnswers();
      }
      advance(atHead);
      tellTrust();
    }
  }

  private boolean takeStatuses(ConsumerRecords<String, byte[]> records) {
    boolean any = false;
    for (TopicPartition partition : records.partitions()) {
      if (!topics.containsKey(partition.topic())) {
        for (ConsumerRecord<String, byte[]> record : records.records(partition)) {
          TopicTrustTracker topic = topics.get(record.key());
          if (topic != null && topic.statuses.name().equals(partition.topic())) {
            TopicStatus status =
                TopicStatus.parse(record.key(), record.value(), record.timestamp());
            topic.onStatus(status, clock.getAsLong());
            any = true;
          }
        }
      }
    }
    return any;
  }

  private void takeRows(ConsumerRecords<String, byte[]> records) {
    for (TopicPartition partition : records.partitions()) {
      TopicTrustTracker topic = topics.get(partition.topic());
      if (topic != null) {
        for (ConsumerRecord<String, byte[]> record : records.records(partition)) {
          long nowMs = clock.getAsLong();
          // The timer cannot run while a slow observer holds the lock through a large batch.
          if (nowMs >= deadlineMs) {
            settle();
          }
          topic.rows.onRecord(partition.partition(), record.offset(), nowMs);
          String key = Objects.requireNonNullElse(record.key(), "");
          boolean own = record.headers().lastHeader(JOBS_HEADER) != null;
          Row row = Row.parse(record.topic(), key, record.value(), own);
          observer.onRecord(record.topic(), key, row, record.timestamp());
          if (row == null && record.value() != null) {
            observer.onForeignRecord(record.topic(), key);
          }
        }
      }
    }
  }

  private void takeAnswers() {
    Set<TopicProgress> same = new HashSet<>();
    for (TopicProgress log : logs.values()) {
      try {
        TopicIdentity found = Objects.requireNonNull(answers.get(log.name())).join();
        log.setLookupProblem("");
        if (!log.goesOnWith(found)) {
          startOver(log, found);
        }
        same.add(log);
      } catch (CompletionException e) {
        log.setLookupProblem(sentence(log, Objects.requireNonNullElse(e.getCause(), e)));
        if (e.getCause() instanceof UnknownTopicOrPartitionException && log.identity() != null) {
          startOver(log, null);
        }
      }
    }
    answers = Map.of();
    topics.values().stream()
        .filter(topic -> same.contains(topic.rows))
        .forEach(TopicTrustTracker::onSameTopic);
  }

  private void advance(Set<TopicProgress> atHead) {
    for (TopicTrustTracker topic : topics.values()) {
      if (topic.mustStartOver(clock.getAsLong())) {
        startOver(topic.rows, topic.rows.identity());
      } else if (atHead.contains(topic.statuses)) {
        topic.advance();
      }
    }
  }

  /** The next lookup starts the topics again. */
  private void giveUp(KafkaException failure) {
    Set<String> spoiled = logs.keySet();
    if (failure instanceof InvalidOffsetException cut) {
      spoiled = cut.partitions().stream().map(TopicPartition::topic).collect(Collectors.toSet());
    } else if (failure instanceof TopicAuthorizationException refused) {
      spoiled = refused.unauthorizedTopics();
    }
    for (TopicProgress log : logs.values()) {
      if (spoiled.contains(log.name())) {
        log.setReadProblem(failure instanceof InvalidOffsetException ? "" : sentence(log, failure));
        startOver(log, null);
      }
    }
    answers = Map.of();
  }

  private void startOver(TopicProgress log, @Nullable TopicIdentity identity) {
    long nowMs = clock.getAsLong();
    log.start(identity, nowMs);
    reader.restart(log);
    topics.values().forEach(topic -> topic.onStartOver(log, nowMs));
  }

  private static String sentence(TopicProgress log, Throwable cause) {
    if (cause instanceof UnknownTopicOrPartitionException) {
      return "The topic " + log.name() + " does not exist. Start the job, which creates it.";
    }
    return cause instanceof TimeoutException
        ? "Kafka does not answer. Check the broker and bootstrap.servers."
        : "Kafka cannot be read: " + cause.getMessage();
  }

  private void tellTrust() {
    for (TopicTrustTracker topic : topics.values()) {
      topic.tell(clock.getAsLong());
      deadlineMs = Math.min(deadlineMs, topic.changesAtMs());
    }
  }

  /** Ends what has expired, and the observer's run of calls. */
  void settle() {
    long nextMs = Long.MAX_VALUE;
    for (TopicTrustTracker topic : topics.values()) {
      long nowMs = clock.getAsLong();
      if (nowMs >= topic.changesAtMs()) {
        topic.tell(nowMs);
      }
      nextMs = Math.min(nextMs, topic.changesAtMs());
    }
    deadlineMs = Math.min(nextMs, observer.onTime(clock.getAsLong()));
  }

  /** When {@link #settle} must be called at the latest. */
  long deadlineMs() {
    return deadlineMs;
  }

  boolean isBehind() {
    return topics.values().stream().anyMatch(TopicTrustTracker::isBehind);
  }

  Set<String> topics() {
    return topics.keySet();
  }

  /** Only {@link #endBatch} may follow. */
  void endTrust(String topic, String why) {
    Objects.requireNonNull(topics.get(topic)).close(why);
  }

  void endBatch() {
    observer.onTime(clock.getAsLong());
  }

  @Override
  public void close() {
    try (lookup) {
      reader.close();
    }
  }
}
