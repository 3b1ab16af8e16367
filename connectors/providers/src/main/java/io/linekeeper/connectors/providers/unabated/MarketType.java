package io.linekeeper.connectors.providers.unabated;

import java.time.Duration;
import java.util.Locale;

/** The market types that Unabated streams. */
enum MarketType {
  /** Its boards are rebuilt every 30 to 40 seconds. */
  STRAIGHT("Straight", 1, Duration.ofSeconds(45)),
  /** Its boards are rebuilt every five minutes. */
  PROPS("Player Props", 3, Duration.ofSeconds(330));

  /** In the configuration and in REST paths. */
  final String word = name().toLowerCase(Locale.ROOT);

  /** In the provider's list of market types. */
  final String label;

  final long usualId;
  final Duration restLag;

  MarketType(String label, long usualId, Duration restLag) {
    this.label = label;
    this.usualId = usualId;
    this.restLag = restLag;
  }
}
