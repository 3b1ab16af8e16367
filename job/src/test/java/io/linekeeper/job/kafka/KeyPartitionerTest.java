package io.linekeeper.job.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.junit.jupiter.api.Test;

class KeyPartitionerTest {
  @Test
  void everyKeyGoesWhereKafkasProducerSendsIt() {
    Random random = new Random(1);
    for (int round = 0; round < 10_000; round++) {
      byte[] key = new byte[round % 67];
      random.nextBytes(key);
      int partitions = 1 + random.nextInt(1_000);

      assertThat(KeyPartitioner.partitionOf(key, partitions))
          .isEqualTo(BuiltInPartitioner.partitionForKey(key, partitions));
    }
  }
}
