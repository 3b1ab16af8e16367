package io.linekeeper.connectors.source;

import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.schema.event.Emitted;
import io.linekeeper.schema.format.Format;
import io.linekeeper.schema.format.StateFormats;
import io.linekeeper.schema.state.UnassignedSplits;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SupportsSplitReassignmentOnRecovery;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.runtime.execution.SuppressRestartsException;

/**
 * Emits every feed's events. A replay is this same source with other {@link SplitRunners}, so that
 * it restores the same splits.
 */
public final class FeedSource
    implements Source<Emitted, FeedSplit, UnassignedSplits>, SupportsSplitReassignmentOnRecovery {
  private static final long serialVersionUID = 1L;

  private final List<Feed> feeds;
  private final SplitRunners.Factory runners;
  private final Boundedness boundedness;

  private FeedSource(List<Feed> feeds, SplitRunners.Factory runners, Boundedness boundedness) {
    this.feeds = List.copyOf(feeds);
    this.runners = runners;
    this.boundedness = boundedness;
  }

  /** Reads from the providers. */
  public static FeedSource live(List<Feed> feeds, TopicAccess.Factory topics) {
    return new FeedSource(
        feeds,
        metrics -> new LiveSplitRunners(feeds, topics, metrics),
        Boundedness.CONTINUOUS_UNBOUNDED);
  }

  /** Reads the journal from where each restored split stands, up to a time or to its end. */
  public static FeedSource replay(List<Feed> feeds, Journal journal, long untilMs) {
    return new FeedSource(
        feeds,
        metrics ->
            (feed, connection, split, onAvailable) ->
                new JournalSplitRunner(journal, split, untilMs, onAvailable),
        Boundedness.BOUNDED);
  }

  @Override
  public Boundedness getBoundedness() {
    return boundedness;
  }

  @Override
  public SourceReader<Emitted, FeedSplit> createReader(SourceReaderContext context) {
    return new FeedReader(
        feeds, runners.create(context.metricGroup()), boundedness, context.metricGroup());
  }

  @Override
  public SplitEnumerator<FeedSplit, UnassignedSplits> createEnumerator(
      SplitEnumeratorContext<FeedSplit> context) {
    return restoreEnumerator(context, new UnassignedSplits(List.of()));
  }

  @Override
  public SplitEnumerator<FeedSplit, UnassignedSplits> restoreEnumerator(
      SplitEnumeratorContext<FeedSplit> context, UnassignedSplits state) {
    return new FeedEnumerator(feeds, context, state);
  }

  @Override
  public SimpleVersionedSerializer<FeedSplit> getSplitSerializer() {
    return splitSerializer();
  }

  /** For reading a savepoint with no job. */
  public static SimpleVersionedSerializer<FeedSplit> splitSerializer() {
    return new Serializer<>(StateFormats.SPLIT, FeedSplit::new, FeedSplit::split);
  }

  @Override
  public SimpleVersionedSerializer<UnassignedSplits> getEnumeratorCheckpointSerializer() {
    return new Serializer<>(
        StateFormats.UNASSIGNED_SPLITS, Function.identity(), Function.identity());
  }

  private record Serializer<T, S>(Format<S> format, Function<S, T> wrap, Function<T, S> unwrap)
      implements SimpleVersionedSerializer<T> {
    @Override
    public int getVersion() {
      return format.version();
    }

    @Override
    public byte[] serialize(T value) {
      return format.toBytes(unwrap.apply(value));
    }

    @Override
    public T deserialize(int version, byte[] bytes) {
      try {
        return wrap.apply(format.fromBytes(version, Slice.of(bytes)));
      } catch (IOException e) {
        // A restart would read the same bytes.
        throw new SuppressRestartsException(e);
      }
    }
  }
}
