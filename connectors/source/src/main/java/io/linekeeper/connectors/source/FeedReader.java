package io.linekeeper.connectors.source;

import io.linekeeper.connectors.api.Connection;
import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.schema.event.Batch;
import io.linekeeper.schema.event.Emitted;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.event.LinkState;
import io.linekeeper.schema.state.Split;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.metrics.groups.SourceReaderMetricGroup;
import org.apache.flink.util.IOUtils;

/** Takes events from its splits' runners in turn. Only {@link #signal} is for other threads. */
final class FeedReader implements SourceReader<Emitted, FeedSplit> {
  private final List<Feed> feeds;
  private final SplitRunners factory;
  private final Boundedness boundedness;
  private final SourceReaderMetricGroup metrics;
  private final Deque<Split> unstarted = new ArrayDeque<>();
  private final List<SplitRunner> runners = new CopyOnWriteArrayList<>();
  private volatile CompletableFuture<Void> available = new CompletableFuture<>();
  private boolean noMoreSplits;
  private int turn;

  FeedReader(
      List<Feed> feeds,
      SplitRunners factory,
      Boundedness boundedness,
      SourceReaderMetricGroup metrics) {
    this.feeds = feeds;
    this.factory = factory;
    this.boundedness = boundedness;
    this.metrics = metrics;
  }

  @Override
  public void start() {
    metrics.setPendingBytesGauge(() -> runners.stream().mapToLong(SplitRunner::pendingBytes).sum());
  }

  @Override
  public InputStatus pollNext(ReaderOutput<Emitted> output) throws Exception {
    if (!unstarted.isEmpty()) {
      begin(unstarted.remove(), output);
      return InputStatus.MORE_AVAILABLE;
    }
    for (int tried = 0; tried < runners.size(); tried++) {
      turn = (turn + 1) % runners.size();
      Emitted emitted = runners.get(turn).poll();
      if (emitted != null) {
        count(emitted.event());
        output.collect(emitted, emitted.event().at());
        return InputStatus.MORE_AVAILABLE;
      }
    }
    if (boundedness == Boundedness.BOUNDED
        && noMoreSplits
        && runners.stream().allMatch(SplitRunner::isFinished)) {
      return InputStatus.END_OF_INPUT;
    }
    if (available.isDone()) {
      // Looking once more after the swap catches whatever signalled the old future.
      available = new CompletableFuture<>();
      return InputStatus.MORE_AVAILABLE;
    }
    return InputStatus.NOTHING_AVAILABLE;
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    return available;
  }

  @Override
  public void addSplits(List<FeedSplit> splits) {
    splits.forEach(split -> unstarted.add(split.split()));
    signal();
  }

  @Override
  public void notifyNoMoreSplits() {
    noMoreSplits = true;
    signal();
  }

  @Override
  public List<FeedSplit> snapshotState(long checkpointId) {
    runners.forEach(runner -> runner.checkpointBegins(checkpointId));
    return Stream.concat(unstarted.stream(), runners.stream().map(SplitRunner::snapshot))
        .map(FeedSplit::new)
        .toList();
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) {
    runners.forEach(runner -> runner.checkpointCompleted(checkpointId));
  }

  @Override
  public void close() throws Exception {
    IOUtils.closeAll(() -> IOUtils.closeAll(runners), factory::close);
  }

  /** Retires the split's topics that have left the configuration, and runs it if it has not. */
  private void begin(Split split, ReaderOutput<Emitted> output) {
    Optional<Feed> feed =
        feeds.stream().filter(known -> known.name().equals(split.feed())).findAny();
    for (String channel : split.channels()) {
      TopicId topic = new TopicId(split.feed(), channel);
      if (feed.isEmpty() || !feed.get().topics().contains(topic)) {
        output.collect(
            new Emitted(
                split.id(),
                split.run(),
                0,
                new Event.Tick(
                    topic,
                    System.currentTimeMillis(),
                    LinkState.RETIRED,
                    "retired",
                    "This topic has left the configuration, and is no longer kept current.",
                    0,
                    0,
                    List.of(),
                    0)));
      }
    }
    for (Connection connection : feed.map(Feed::connections).orElse(List.of())) {
      if (connection.name().equals(split.connection())) {
        runners.add(
            factory.start(
                feed.orElseThrow(),
                connection,
                split.withChannels(connection.channels()),
                this::signal));
      }
    }
  }

  private void count(Event event) {
    if (event instanceof Event.Rows rows) {
      metrics.getIOMetricGroup().getNumRecordsInCounter().inc();
      for (Batch batch : rows.batches()) {
        metrics.getIOMetricGroup().getNumBytesInCounter().inc(batch.packed().length());
      }
    } else if (event instanceof Event.Reject) {
      metrics.getNumRecordsInErrorsCounter().inc();
    }
  }

  private void signal() {
    available.complete(null);
  }
}
