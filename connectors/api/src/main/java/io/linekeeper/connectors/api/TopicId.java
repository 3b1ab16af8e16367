package io.linekeeper.connectors.api;

import java.io.Serializable;

/** One channel of one feed, and so one data topic. */
public record TopicId(String feed, String channel) implements Serializable {
  @Override
  public String toString() {
    return feed + "." + channel;
  }
}
