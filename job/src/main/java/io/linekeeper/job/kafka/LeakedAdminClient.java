package io.linekeeper.job.kafka;

import java.lang.reflect.Field;
import java.time.Duration;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.kafka.clients.admin.Admin;

/**
 * Closes the admin client with which the Kafka connector's exactly-once writer lists open
 * transactions as it starts. The connector never closes it, so its thread would outlive the job and
 * pin the job's class loader. No public API reaches it, and the only setting that avoids it takes a
 * new transactional id at every checkpoint. This is the job's one use of reflection.
 */
final class LeakedAdminClient {
  private static final String WRITER =
      "org.apache.flink.connector.kafka.sink.ExactlyOnceKafkaWriter";

  private LeakedAdminClient() {}

  /** Takes an exactly-once writer that has started, and so has no more use for the client. */
  static void close(SinkWriter<?> writer) {
    try {
      if (field().get(writer) instanceof Admin admin) {
        admin.close(Duration.ZERO);
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("The Kafka connector is not the version that was shipped.", e);
    }
  }

  static Field field() throws ReflectiveOperationException {
    Field field = Class.forName(WRITER).getDeclaredField("adminClient");
    field.setAccessible(true);
    return field;
  }
}
