package io.linekeeper.job.kafka;

import org.apache.flink.api.connector.sink2.Committer.CommitRequest;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.util.ExceptionUtils;
import org.apache.kafka.common.errors.InvalidPidMappingException;

/**
 * A commit request that changes which of two kinds of failed commit is fatal. Flink only logs the
 * loss of a running job's transaction, after which a topic would be called live without those rows;
 * here it fails the job. Flink fails forever on a restored transaction whose id the broker has
 * forgotten; here read-back finds out what became of its rows.
 */
record ReclassifyingCommitRequest(CommitRequest<KafkaCommittable> request)
    implements CommitRequest<KafkaCommittable> {
  @Override
  public void signalFailedWithKnownReason(Throwable failure) {
    if (isRestored()) {
      request.signalFailedWithKnownReason(failure);
    } else {
      request.signalFailedWithUnknownReason(failure);
    }
  }

  @Override
  public void signalFailedWithUnknownReason(Throwable failure) {
    if (ExceptionUtils.findThrowable(failure, InvalidPidMappingException.class).isPresent()) {
      signalFailedWithKnownReason(failure);
    } else {
      request.signalFailedWithUnknownReason(failure);
    }
  }

  @Override
  public KafkaCommittable getCommittable() {
    return request.getCommittable();
  }

  @Override
  public int getNumberOfRetries() {
    return request.getNumberOfRetries();
  }

  @Override
  public void retryLater() {
    request.retryLater();
  }

  @Override
  public void updateAndRetryLater(KafkaCommittable committable) {
    request.updateAndRetryLater(committable);
  }

  @Override
  public void signalAlreadyCommitted() {
    request.signalAlreadyCommitted();
  }

  /** Only a transaction of this run still has its producer with it. */
  private boolean isRestored() {
    return getCommittable().getProducer().isEmpty();
  }
}
