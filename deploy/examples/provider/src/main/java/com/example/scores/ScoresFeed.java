package com.example.scores;

import io.linekeeper.connectors.api.Connection;
import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.FeedSettings;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.RowRules;
import io.linekeeper.connectors.api.Session;
import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.Version;
import io.linekeeper.connectors.api.json.Json;
import java.time.Duration;
import java.util.List;

/** One configured feed. Flink serializes it, so it holds only settings. */
record ScoresFeed(FeedSettings settings) implements Feed {
  static final String CHANNEL = "scores";

  @Override
  public String provider() {
    return ScoresProvider.NAME;
  }

  @Override
  public List<Connection> connections() {
    return List.of(new Stream(this));
  }

  @Override
  public RowRules rules(String channel) {
    return new RowRules() {
      @Override
      public Version version(Json row) {
        return new Version(row.get("version").longOr(Version.ABSENT), Version.ABSENT);
      }
    };
  }

  @Override
  public long longestLagMs() {
    return settings.restLagMsOr(Duration.ofSeconds(2));
  }

  @Override
  public Request keyCheck(String apiKey, long nowMs) {
    return request("scores");
  }

  /** The stream and REST get the same filters, or each would undo the other's rows. */
  Request request(String path) {
    return Request.get(settings.baseUrl(), path).query(settings.filters());
  }

  private record Stream(ScoresFeed feed) implements Connection {
    @Override
    public List<String> channels() {
      return List.of(CHANNEL);
    }

    @Override
    public String fingerprint() {
      return feed.request("stream").uri().toString();
    }

    @Override
    public long longestQuietMs() {
      return 5_000;
    }

    @Override
    public Session start(SessionContext context) {
      return new ScoresSession(feed, context);
    }
  }
}
