package io.linekeeper.sql;

import io.linekeeper.client.Trust.State;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.SourceReaderMetricGroup;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** Emits a table's changelog on Flink's thread, once it has the split. It never waits for Kafka. */
final class LinekeeperSourceReader<T> implements SourceReader<RowData, LinekeeperSplit> {
  private record Reading<T>(Changelog<T> changelog, ViewThread<T> view) {}

  private final Content<T> content;
  private final ViewSettings settings;
  private final RowLayout layout;
  private final SourceReaderContext context;
  private final Counter recordsIn;
  private final CompletableFuture<Void> assignment = new CompletableFuture<>();
  private @Nullable Reading<T> reading;

  LinekeeperSourceReader(
      Content<T> content, ViewSettings settings, RowLayout layout, SourceReaderContext context) {
    this.content = content;
    this.settings = settings;
    this.layout = layout;
    this.context = context;
    recordsIn = context.metricGroup().getIOMetricGroup().getNumRecordsInCounter();
  }

  @Override
  public void addSplits(List<LinekeeperSplit> splits) {
    if (reading != null || splits.size() != 1) {
      throw new IllegalStateException("A table has one split, but this reader was given more.");
    }
    LinekeeperSplit split = splits.get(0);
    checkRetractable(split);
    Changelog<T> changelog =
        new Changelog<>(
            new RowConverter<>(content, layout, System.currentTimeMillis()), split.rows());
    ViewThread<T> view = new ViewThread<>(content, settings, changelog, split.foundTopics());
    view.start(context.getUserCodeClassLoader().asClassLoader());
    reading = new Reading<>(changelog, view);
    registerMetrics(changelog, view);
    assignment.complete(null);
  }

  /** A retraction with other columns would match nothing, and leave the row where it is. */
  private void checkRetractable(LinekeeperSplit split) {
    if (!layout.upsert()
        && !split.rows().isEmpty()
        && !split.storedColumns().equals(layout.storedColumns())) {
      throw new SuppressRestartsException(
          new ValidationException(
              ("The savepoint's rows were emitted with %s, and cannot be retracted with %s."
                      + " Empty the sink, and start without the savepoint.")
                  .formatted(split.storedColumns(), layout.storedColumns())));
    }
  }

  private void registerMetrics(Changelog<T> changelog, ViewThread<T> view) {
    SourceReaderMetricGroup metrics = context.metricGroup();
    metrics.setPendingRecordsGauge(changelog::pendingChanges);
    metrics.gauge("heldRows", changelog::emittedRows);
    for (String topic : settings.topics()) {
      MetricGroup group = metrics.addGroup("topic", topic);
      group.gauge("live", () -> view.stateOf(topic) == State.LIVE ? 1 : 0);
      group.gauge("unreadable", () -> view.stateOf(topic) == State.UNKNOWN ? 1 : 0);
    }
  }

  @Override
  public InputStatus pollNext(ReaderOutput<RowData> output) throws IOException {
    if (reading == null) {
      return InputStatus.NOTHING_AVAILABLE;
    }
    // A view withdraws everything before it fails, and the query hears of that first.
    Throwable failure = reading.view().failure();
    for (RowData record : reading.changelog().next(reading.view()::trusts)) {
      recordsIn.inc();
      output.collect(record);
    }
    if (reading.changelog().isBehind()) {
      return InputStatus.MORE_AVAILABLE;
    }
    if (failure != null) {
      throw new IOException("Linekeeper's topics cannot be read. " + failure.getMessage(), failure);
    }
    return InputStatus.NOTHING_AVAILABLE;
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    if (reading == null) {
      return assignment;
    }
    // In this order, since a failure is set before its thread ends a last batch.
    CompletableFuture<Void> changes = reading.changelog().availability();
    return reading.view().failure() == null ? changes : CompletableFuture.completedFuture(null);
  }

  @Override
  public List<LinekeeperSplit> snapshotState(long checkpointId) {
    return reading == null
        ? List.of()
        : List.of(
            new LinekeeperSplit(
                reading.view().hasFoundTopics(),
                layout.storedColumns(),
                reading.changelog().snapshot()));
  }

  @Override
  public void start() {}

  @Override
  public void notifyNoMoreSplits() {}

  @Override
  public void close() throws InterruptedException {
    if (reading != null) {
      reading.view().stop();
    }
  }
}
