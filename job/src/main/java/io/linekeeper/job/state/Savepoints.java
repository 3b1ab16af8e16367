package io.linekeeper.job.state;

import io.linekeeper.connectors.source.FeedSource;
import io.linekeeper.connectors.source.FeedSplit;
import io.linekeeper.job.config.ConfigException;
import java.io.DataInputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.runtime.checkpoint.CheckpointProperties;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.state.DefaultOperatorStateBackendBuilder;
import org.apache.flink.runtime.state.OperatorStateBackend;
import org.apache.flink.runtime.state.OperatorStateHandle;
import org.apache.flink.runtime.state.filesystem.AbstractFsCheckpointStorageAccess;

/**
 * Tells whether a replay can start from a savepoint. Only a savepoint holds every row: a checkpoint
 * leaves the guard's cache to the read-back, which a replay does not have.
 */
public final class Savepoints {
  /** Where Flink keeps the splits of a source's readers. */
  private static final String SPLITS = "SourceReaderState";

  private Savepoints() {}

  /** Refuses anything but a savepoint that was taken by this time. */
  public static void require(String location, long untilMs) {
    long takenAtMs = takenAtMs(location);
    if (takenAtMs > untilMs) {
      throw new ConfigException(
          location,
          "It was taken at "
              + Instant.ofEpochMilli(takenAtMs)
              + ", after --until, so it holds later rows. Give an older savepoint, or a later --until.");
    }
  }

  /**
   * When its last connection was saved, or zero if none had started. A file's own time would change
   * with a copy. Refuses anything but a savepoint.
   */
  public static long takenAtMs(String location) {
    try (DataInputStream in =
        new DataInputStream(
            AbstractFsCheckpointStorageAccess.resolveCheckpointPointer(location)
                .getMetadataHandle()
                .openInputStream())) {
      CheckpointMetadata metadata =
          Checkpoints.loadCheckpointMetadata(in, Savepoints.class.getClassLoader(), location);
      CheckpointProperties properties = metadata.getCheckpointProperties();
      if (properties != null && properties.isSavepoint()) {
        return lastSavedAtMs(metadata);
      }
    } catch (Exception e) {
      throw new ConfigException(
          location, "It cannot be read as a savepoint (" + e + "). Replay from another one.");
    }
    throw new ConfigException(
        location,
        "It is a checkpoint, which lacks the newest rows. Replay from a savepoint instead.");
  }

  private static long lastSavedAtMs(CheckpointMetadata metadata) throws Exception {
    List<OperatorStateHandle> readers =
        metadata.getOperatorStates().stream()
            .flatMap(operator -> operator.getStates().stream())
            .flatMap(subtask -> subtask.getManagedOperatorState().stream())
            .filter(state -> state.getStateNameToPartitionOffsets().containsKey(SPLITS))
            .toList();
    if (readers.isEmpty()) {
      throw new IOException("it has no state of the source");
    }
    long lastMs = 0;
    try (CloseableRegistry streams = new CloseableRegistry();
        OperatorStateBackend state =
            new DefaultOperatorStateBackendBuilder(
                    Savepoints.class.getClassLoader(),
                    new ExecutionConfig(),
                    false,
                    readers,
                    streams)
                .build()) {
      for (byte[] stored :
          state
              .getListState(
                  new ListStateDescriptor<>(SPLITS, BytePrimitiveArraySerializer.INSTANCE))
              .get()) {
        FeedSplit split =
            SimpleVersionedSerialization.readVersionAndDeSerialize(
                FeedSource.splitSerializer(), stored);
        lastMs = Math.max(lastMs, split.split().savedAt());
      }
    }
    return lastMs;
  }
}
