package com.example.scores;

import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.FeedSettings;
import io.linekeeper.connectors.api.Options;
import io.linekeeper.connectors.api.Provider;
import java.time.Duration;

/**
 * A made-up feed with no key. A row is an object with an {@code id} and a rising {@code version}.
 *
 * <p>{@code GET /scores} gives {@code {"scores": [row, ...]}}, at most 2 s old. {@code GET /stream}
 * sends the SSE events {@code score} (a row) and {@code removed} (an id and a version), and a
 * comment every 2 s. It starts with all that came after {@code Last-Event-ID}, if it still has
 * that, and then sends {@code ready} with {@code {"resumed": true}}, or else with {@code false}.
 */
public final class ScoresProvider implements Provider {
  static final String NAME = "scores";

  private static final FeedSettings.Defaults DEFAULTS =
      new FeedSettings.Defaults(
          /* takesKey= */ false,
          "https://scores.example.com",
          /* idleTimeout= */ Duration.ofSeconds(30),
          /* auditInterval= */ Duration.ofMinutes(1),
          /* requestsPerMinute= */ 60,
          /* requestsPerMonth= */ FeedSettings.UNLIMITED);

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Feed configure(String feedName, Options options) {
    return new ScoresFeed(FeedSettings.read(feedName, options, DEFAULTS));
  }
}
