package io.linekeeper.sql;

import java.io.IOException;
import java.util.List;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;

/**
 * Hands the only split to a reader. From then on the split is in that reader's state, which Flink
 * moves when the parallelism changes. The enumerator's own state is whether it has been handed out.
 */
final class LinekeeperSourceEnumerator implements SplitEnumerator<LinekeeperSplit, Boolean> {
  private final SplitEnumeratorContext<LinekeeperSplit> context;
  private boolean assigned;

  LinekeeperSourceEnumerator(SplitEnumeratorContext<LinekeeperSplit> context, boolean assigned) {
    this.context = context;
    this.assigned = assigned;
  }

  @Override
  public void addReader(int subtask) {
    if (!assigned) {
      context.assignSplit(LinekeeperSplit.NEW, subtask);
      assigned = true;
    }
  }

  /** The reader failed before a checkpoint had the split. It registers again when it restarts. */
  @Override
  public void addSplitsBack(List<LinekeeperSplit> splits, int subtask) {
    assigned &= splits.isEmpty();
  }

  @Override
  public Boolean snapshotState(long checkpointId) {
    return assigned;
  }

  @Override
  public void handleSplitRequest(int subtask, @Nullable String host) {}

  @Override
  public void start() {}

  @Override
  public void close() {}

  static final class StateSerializer implements SimpleVersionedSerializer<Boolean> {
    @Override
    public int getVersion() {
      return 1;
    }

    @Override
    public byte[] serialize(Boolean assigned) {
      return new byte[] {(byte) (assigned ? 1 : 0)};
    }

    @Override
    public Boolean deserialize(int version, byte[] serialized) throws IOException {
      if (version != 1) {
        throw LinekeeperSplitSerializer.unknownVersion(version);
      }
      return serialized[0] != 0;
    }
  }
}
