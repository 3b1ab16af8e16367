package io.linekeeper.client.prices;

/**
 * A channel that a feed's prices would use, and that is not among the topics.
 *
 * @param feed the feed's name
 * @param channel the channel's name
 * @param lacking what the prices lack without it
 */
public record MissingChannel(String feed, String channel, String lacking) {
  /** Returns a sentence for a person. */
  @Override
  public String toString() {
    return "Without its channel %s, the prices of %s lack %s.".formatted(channel, feed, lacking);
  }
}
