package io.linekeeper.sql;

import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.table.data.RowData;

/** The changelog of one table. One subtask reads, and any others are idle. */
final class LinekeeperSource implements Source<RowData, LinekeeperSplit, Boolean> {
  private static final long serialVersionUID = 1L;

  private final ViewSettings settings;
  private final RowLayout layout;

  LinekeeperSource(ViewSettings settings, RowLayout layout) {
    this.settings = settings;
    this.layout = layout;
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<RowData, LinekeeperSplit> createReader(SourceReaderContext context) {
    return new LinekeeperSourceReader<>(Content.of(settings.content()), settings, layout, context);
  }

  @Override
  public SplitEnumerator<LinekeeperSplit, Boolean> createEnumerator(
      SplitEnumeratorContext<LinekeeperSplit> context) {
    return restoreEnumerator(context, false);
  }

  @Override
  public SplitEnumerator<LinekeeperSplit, Boolean> restoreEnumerator(
      SplitEnumeratorContext<LinekeeperSplit> context, Boolean assigned) {
    return new LinekeeperSourceEnumerator(context, assigned);
  }

  @Override
  public SimpleVersionedSerializer<LinekeeperSplit> getSplitSerializer() {
    return new LinekeeperSplitSerializer();
  }

  @Override
  public SimpleVersionedSerializer<Boolean> getEnumeratorCheckpointSerializer() {
    return new LinekeeperSourceEnumerator.StateSerializer();
  }
}
