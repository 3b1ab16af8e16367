package io.linekeeper.client;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Lets the tests of other packages have a trust with no Kafka. */
public final class GivenTrust {
  private GivenTrust() {}

  /** The trust of a reader that has read this status and all of its rows. */
  public static Trust by(String topic, String status, long nowMs) {
    StatusChain chain = new StatusChain(topic);
    chain.add(TopicStatus.parse(topic, status.getBytes(UTF_8), nowMs), nowMs);
    chain.onLookupStart();
    chain.onSameTopic();
    chain.advance(read -> true);
    return chain.trust(nowMs);
  }
}
