package io.linekeeper.connectors.source;

import io.linekeeper.connectors.api.Feed;
import io.linekeeper.schema.state.Split;
import io.linekeeper.schema.state.UnassignedSplits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.flink.api.connector.source.ReaderInfo;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the restored splits from all readers, adds those of new connections, and hands them out
 * so that connections with one API key share a reader, and with it a request budget. The job is one
 * failover region, so readers always register together.
 */
final class FeedEnumerator implements SplitEnumerator<FeedSplit, UnassignedSplits> {
  private final List<Feed> feeds;
  private final SplitEnumeratorContext<FeedSplit> context;
  private final Map<String, Split> unassigned = new TreeMap<>();

  FeedEnumerator(
      List<Feed> feeds, SplitEnumeratorContext<FeedSplit> context, UnassignedSplits restored) {
    this.feeds = feeds;
    this.context = context;
    restored.splits().forEach(this::take);
  }

  @Override
  public void addReader(int subtask) {
    Map<Integer, ReaderInfo> readers = context.registeredReaders();
    addSplitsBack(
        Objects.requireNonNull(readers.get(subtask)).getReportedSplitsOnRegistration(), subtask);
    if (readers.size() < context.currentParallelism()) {
      return;
    }
    List<String> accounts =
        feeds.stream().map(feed -> feed.settings().account()).distinct().toList();
    Map<String, Integer> readerByFeed = new HashMap<>();
    for (Feed feed : feeds) {
      readerByFeed.put(feed.name(), accounts.indexOf(feed.settings().account()) % readers.size());
      feed.connections()
          .forEach(
              connection ->
                  take(Split.fresh(feed.name(), connection.name(), connection.channels())));
    }
    unassigned
        .values()
        .forEach(
            split ->
                context.assignSplit(
                    new FeedSplit(split), readerByFeed.getOrDefault(split.feed(), 0)));
    unassigned.clear();
    readers.keySet().forEach(context::signalNoMoreSplits);
  }

  @Override
  public void addSplitsBack(List<FeedSplit> splits, int subtask) {
    splits.forEach(split -> take(split.split()));
  }

  @Override
  public UnassignedSplits snapshotState(long checkpointId) {
    return new UnassignedSplits(List.copyOf(unassigned.values()));
  }

  @Override
  public void start() {}

  @Override
  public void handleSplitRequest(int subtask, @Nullable String host) {}

  @Override
  public void close() {}

  /** A split assigned after the last checkpoint comes back twice, and as that checkpoint had it. */
  private void take(Split split) {
    unassigned.merge(
        split.id(), split, (known, other) -> other.savedAt() > known.savedAt() ? other : known);
  }
}
