package io.linekeeper.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** A whole HTTP response. */
public record Response(int status, Map<String, String> headers, String body) {
  public static Response of(int status, String contentType, String body) {
    return new Response(status, Map.of("Content-Type", contentType), body);
  }

  public static Response json(int status, JsonNode body) {
    return of(status, "application/json", body.toString());
  }

  /** What a proxy in front of a provider sends in its place. */
  public static Response browserCheck() {
    return of(403, "text/html", "<!DOCTYPE html><html><title>Checking your browser</title></html>");
  }

  public Response withHeader(String name, String value) {
    Map<String, String> more = new LinkedHashMap<>(headers);
    more.put(name, value);
    return new Response(status, Collections.unmodifiableMap(more), body);
  }
}
