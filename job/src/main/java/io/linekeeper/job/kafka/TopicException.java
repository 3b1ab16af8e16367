package io.linekeeper.job.kafka;

import io.linekeeper.job.config.KafkaSettings;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Kafka or a topic is not as the job needs it. The message names the cause and the next step. */
public final class TopicException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean permanent;

  private TopicException(String message, @Nullable Throwable cause, boolean permanent) {
    super(message, cause);
    this.permanent = permanent;
  }

  /** One that no restart can mend, so it stops the job. */
  static TopicException permanent(String message) {
    return new TopicException(message, null, true);
  }

  static TopicException retriable(String message) {
    return new TopicException(message, null, false);
  }

  /** Explains a client's failure. */
  public static TopicException of(KafkaSettings kafka, Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null && !(root instanceof ApiException)) {
      root = root.getCause();
    }
    String at = "Kafka at " + kafka.bootstrapServers();
    String message =
        root instanceof AuthenticationException
            ? at
                + " refused the credentials or the TLS handshake ("
                + root.getMessage()
                + "). Check kafka.properties and its secrets."
            : root instanceof AuthorizationException
                ? at
                    + " denied access ("
                    + root.getMessage()
                    + "). Grant the ACLs that `linekeeper topics` lists."
                : root instanceof TimeoutException
                    ? at
                        + " cannot be reached. Check kafka.bootstrap-servers, the security protocol, and that the broker is running."
                    : at
                        + " cannot be used ("
                        + root.getClass().getSimpleName()
                        + ": "
                        + root.getMessage()
                        + "). Check kafka.bootstrap-servers and kafka.properties.";
    return new TopicException(message, failure, false);
  }

  /** As the job should fail with it. */
  RuntimeException asJobFailure() {
    return permanent ? new SuppressRestartsException(this) : this;
  }
}
