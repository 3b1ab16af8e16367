package io.linekeeper.connectors.providers.unabated;

import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.JsonInput;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * A subscription that the provider has made, and the cursor that names a place in its stream.
 *
 * @param streamUrl signed, and so a credential
 */
record UnabatedSubscription(URI streamUrl, long createdAtMs, IdCatalog catalog) {
  /** The signature lasts 24 hours, and nothing that the provider sends says so. */
  private static final long RENEW_AFTER_MS = Duration.ofHours(23).toMillis();

  /** The cursor before any event. Append an event's id to it; an id holds no line end. */
  String cursorPrefix() {
    return Json.EMPTY_OBJECT
            .with("streamUrl", Json.of(streamUrl.toString()))
            .with("createdAt", Json.of(createdAtMs))
            .with("catalog", catalog.toJson())
        + "\n";
  }

  static UnabatedSubscription of(String cursor) {
    Json json = JsonInput.parse(cursor.substring(0, cursor.indexOf('\n')));
    return new UnabatedSubscription(
        URI.create(json.get("streamUrl").textOr("")),
        json.get("createdAt").longOr(0),
        IdCatalog.fromJson(json.get("catalog")));
  }

  /** Empty before the first event. */
  static String lastEventId(String cursor) {
    return cursor.substring(cursor.indexOf('\n') + 1);
  }

  boolean isDueForRenewal(long nowMs) {
    return nowMs - createdAtMs >= RENEW_AFTER_MS;
  }

  /** The token alone authorises the stream, so the API key is not sent. */
  Request request(String lastEventId) {
    Request request = Request.get(streamUrl).header("Accept", "text/event-stream");
    return lastEventId.isEmpty() ? request : request.header("Last-Event-ID", lastEventId);
  }

  /** The token, as the URL spells it and as an error page might. */
  List<String> secrets() {
    List<String> secrets = new ArrayList<>();
    for (String query : Arrays.asList(streamUrl.getRawQuery(), streamUrl.getQuery())) {
      for (String parameter : Objects.requireNonNullElse(query, "").split("&", -1)) {
        if (parameter.startsWith("token=") && !parameter.equals("token=")) {
          secrets.add(parameter.substring("token=".length()));
        }
      }
    }
    return secrets.isEmpty() ? List.of(streamUrl.toString()) : secrets;
  }

  @Override
  public String toString() {
    return "a subscription made at " + Instant.ofEpochMilli(createdAtMs);
  }
}
