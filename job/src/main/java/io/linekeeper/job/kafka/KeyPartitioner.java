package io.linekeeper.job.kafka;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The partition to which Kafka's producer sends a key: its 32-bit MurmurHash2, modulo the number of
 * partitions. Every keyed topic depends on that rule, but no public class of Kafka's offers it.
 */
final class KeyPartitioner {
  private static final int SEED = 0x9747b28c;
  private static final int MULTIPLIER = 0x5bd1e995;

  private KeyPartitioner() {}

  static int partitionOf(byte[] key, int partitions) {
    ByteBuffer bytes = ByteBuffer.wrap(key).order(ByteOrder.LITTLE_ENDIAN);
    int hash = SEED ^ key.length;
    while (bytes.remaining() >= Integer.BYTES) {
      int word = bytes.getInt() * MULTIPLIER;
      hash = (hash * MULTIPLIER) ^ ((word ^ (word >>> 24)) * MULTIPLIER);
    }
    if (bytes.hasRemaining()) {
      for (int shift = 0; bytes.hasRemaining(); shift += Byte.SIZE) {
        hash ^= Byte.toUnsignedInt(bytes.get()) << shift;
      }
      hash *= MULTIPLIER;
    }
    hash = (hash ^ (hash >>> 13)) * MULTIPLIER;
    return ((hash ^ (hash >>> 15)) & Integer.MAX_VALUE) % partitions;
  }
}
