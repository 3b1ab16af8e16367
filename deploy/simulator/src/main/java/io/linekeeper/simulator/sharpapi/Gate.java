package io.linekeeper.simulator.sharpapi;

import io.linekeeper.simulator.ArmedFaults;
import io.linekeeper.simulator.Request;
import io.linekeeper.simulator.Response;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;

/** Finds a request's API key, and turns away the requests that the provider would. */
final class Gate {
  private Gate() {}

  /** The key, or an empty string. An upgrade's authentication headers are not read. */
  static String apiKey(Request request) {
    String inUrl = request.query().getOrDefault("api_key", "");
    if (request.isWebSocket()) {
      return inUrl.isEmpty()
          ? after("sharpapi.key.", request, "Sec-WebSocket-Protocol").orElse("")
          : inUrl;
    }
    return Optional.ofNullable(request.header("X-API-Key"))
        .or(() -> after("Bearer ", request, "Authorization"))
        .orElse(inUrl);
  }

  static boolean wantsStream(Request request) {
    return request.isWebSocket() || (request.path() + "/").startsWith(SseSubscriber.PATH + "/");
  }

  static Optional<Response> refusal(Request request, ArmedFaults armed) {
    if (apiKey(request).isEmpty()) {
      return refuse(401, "missing_api_key");
    }
    if (armed.isArmed(SharpApiFault.BAD_KEY)) {
      return refuse(401, "invalid_api_key");
    }
    if (armed.isArmed(SharpApiFault.ENTITLEMENT_LOST)) {
      return refuse(403, "tier_restricted");
    }
    if (!request.method().equals("GET")) {
      return refuse(405, "method_not_allowed");
    }
    try {
      var unused = new Filter(request.query());
    } catch (NumberFormatException e) {
      return refuse(400, "invalid_filter");
    }
    if (wantsStream(request)) {
      return streamRefusal(request, armed);
    }
    return request.path().equals(OddsPages.PATH)
        ? Optional.empty()
        : refuse(404, "unknown_endpoint");
  }

  private static Optional<Response> streamRefusal(Request request, ArmedFaults armed) {
    Set<Channel> channels =
        request.isWebSocket()
            ? WebSocketSubscriber.channels(request)
            : SseSubscriber.channels(request);
    if (channels.isEmpty()) {
      return refuse(400, "validation_error");
    }
    if (armed.fires(SharpApiFault.PROXY_REFUSAL)) {
      return Optional.of(Response.browserCheck());
    }
    if (armed.isArmed(SharpApiFault.NO_STREAM_SLOTS)) {
      return refuse(429, "too_many_streams");
    }
    return armed.fires(SharpApiFault.OUTAGE)
        ? refuse(503, "service_unavailable")
        : Optional.empty();
  }

  private static Optional<Response> refuse(int status, String code) {
    return Optional.of(Errors.response(status, code));
  }

  /** What follows the prefix in the first item of a comma-separated header that has it. */
  private static Optional<String> after(String prefix, Request request, String header) {
    return Arrays.stream(request.headers().getOrDefault(header, "").split(",", -1))
        .map(String::strip)
        .filter(item -> item.startsWith(prefix))
        .map(item -> item.substring(prefix.length()))
        .findFirst();
  }
}
