package io.linekeeper.simulator.sharpapi;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.Json;
import io.linekeeper.simulator.Response;

/** The provider's error bodies. Clients branch on the code, so the message only repeats it. */
final class Errors {
  private Errors() {}

  static ObjectNode describe(String code) {
    return Json.object().put("code", code).put("message", code.replace('_', ' '));
  }

  static Response response(int status, String code) {
    return Response.json(status, Json.object().set("error", describe(code)));
  }

  static Response rateLimitedWithNoHeader(long waitSeconds) {
    ObjectNode error = describe("rate_limited").put("remaining", 0).put("retryAfter", waitSeconds);
    return Response.json(429, Json.object().set("error", error));
  }

  /** {@code retryAfter} is in seconds, but {@code retry_after} is a time in epoch milliseconds. */
  static Response rateLimited(long waitSeconds, long nowMs) {
    ObjectNode error =
        describe("rate_limited")
            .put("retryAfter", waitSeconds)
            .put("retry_after", nowMs + 1_000 * waitSeconds);
    return Response.json(429, Json.object().set("error", error))
        .withHeader("Retry-After", Long.toString(waitSeconds));
  }
}
