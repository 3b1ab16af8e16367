package io.linekeeper.schema.state;

import java.util.List;

/**
 * Where read-back may start.
 *
 * @param topicId Kafka's id of the topic, which changes if it is deleted and made again
 * @param offsets by partition: the guard's state reflects every record before them. Empty until
 *     that is known, and then read-back starts at the beginning.
 * @param leaderEpochs by partition, the leader under which the topic was known to lack nothing.
 *     Only a change of leader can cut a log. Empty if they are not known.
 */
public record SavedOffsets(String topicId, List<Long> offsets, List<Integer> leaderEpochs) {}
