package io.linekeeper.local.e2e;

import static io.linekeeper.local.e2e.Patience.await;

import io.linekeeper.local.EmbeddedFlink;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.checkpoint.CheckpointStatsSnapshot;
import org.apache.flink.runtime.checkpoint.CompletedCheckpointStats;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.runtime.executiongraph.ErrorInfo;

/** One submission. Each method returns once the job has done what was asked. */
public record Job(EmbeddedFlink flink, JobID id, Path folder) {
  public JobStatus status() {
    return flink.cluster().getJobStatus(id).join();
  }

  /** Does nothing to a job that has ended. */
  public void cancel() {
    if (!status().isGloballyTerminalState()) {
      flink.cluster().cancelJob(id).exceptionally(endedMeanwhile -> null).join();
      awaitEnd();
    }
  }

  /** Returns the savepoint's location. */
  public String stopWithSavepoint() {
    String savepoint = flink.stopWithSavepoint(id, folder.resolve("savepoints")).join();
    awaitEnd();
    return savepoint;
  }

  /** Takes a savepoint and lets the job run on. */
  public String savepoint(SavepointFormatType format) {
    String location = EmbeddedFlink.location(folder.resolve("savepoints"));
    return flink.cluster().triggerSavepoint(id, location, false, format).join();
  }

  /** The folder at a savepoint's location, which Flink gives with no percent signs. */
  public static Path folderOf(String location) {
    return Path.of(location.substring("file:".length()));
  }

  /** Waits for a checkpoint that begins after this call. */
  public void awaitCheckpoint() {
    long nowMs = System.currentTimeMillis();
    await("a checkpoint")
        .until(() -> newestCheckpoint().filter(c -> c.getTriggerTimestamp() > nowMs).isPresent());
  }

  /** The newest checkpoint's location, which lasts only if the job has been cancelled. */
  public String lastCheckpoint() {
    return newestCheckpoint().orElseThrow().getExternalPath();
  }

  /** The stack trace of what ended the job; empty if it finished or was cancelled. */
  public Optional<String> awaitEnd() {
    await("the job's end").until(() -> status().isGloballyTerminalState());
    return status() == JobStatus.FAILED ? failure() : Optional.empty();
  }

  public boolean hasRestarted() {
    return graph().getStatusTimestamp(JobStatus.RESTARTING) > 0;
  }

  public AccessExecutionGraph graph() {
    return flink.cluster().getExecutionGraph(id).join();
  }

  String describe() {
    String trace = failure().orElse("no failure");
    return status()
        + ", "
        + trace.lines().filter(line -> !line.startsWith("\t")).collect(Collectors.joining("\n"));
  }

  private Optional<String> failure() {
    return Optional.ofNullable(graph().getFailureInfo()).map(ErrorInfo::getExceptionAsString);
  }

  private Optional<CompletedCheckpointStats> newestCheckpoint() {
    return Optional.ofNullable(graph().getCheckpointStatsSnapshot())
        .map(CheckpointStatsSnapshot::getHistory)
        .map(history -> history.getLatestCompletedCheckpoint());
  }
}
