package io.linekeeper.client;

/**
 * What the broker says of a topic.
 *
 * @param id changes when the topic is made again; empty if the broker has no ids
 * @param tombstoneMs how long a removal outlives its first compaction
 */
record TopicIdentity(String id, int partitions, long tombstoneMs) {
  boolean isSameLog(TopicIdentity other) {
    return id.equals(other.id) && partitions == other.partitions;
  }
}
