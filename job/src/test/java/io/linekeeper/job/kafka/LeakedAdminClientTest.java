package io.linekeeper.job.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.lang.reflect.Field;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;

/** Fails when an upgrade of the Kafka connector moves its admin client, or begins to close it. */
class LeakedAdminClientTest {
  @Test
  void theConnectorsWriterStillKeepsAnAdminClientThatOnlyItsGetterTouches() throws Exception {
    Field field = LeakedAdminClient.field();

    assertThat(Admin.class).isAssignableFrom(field.getType());
    assertThat(
            new ClassFileImporter()
                .importClass(field.getDeclaringClass())
                .getField(field.getName())
                .getAccessesToSelf())
        .as("If the connector now closes the client, delete LeakedAdminClient.")
        .extracting(access -> access.getOrigin().getName())
        .containsOnly("getAdminClient");
  }
}
