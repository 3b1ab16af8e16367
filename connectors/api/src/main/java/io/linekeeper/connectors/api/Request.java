package io.linekeeper.connectors.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.net.URI;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP or WebSocket request. Its query and headers may hold secrets.
 *
 * @param jsonBody makes it a POST
 */
public record Request(URI uri, Map<String, String> headers, @Nullable String jsonBody) {

  public static Request get(URI uri) {
    return new Request(uri, Map.of(), null);
  }

  /** A GET below the base URL. Each segment is encoded, so it stays one segment. */
  public static Request get(URI baseUrl, String... segments) {
    String path =
        Arrays.stream(segments).map(segment -> "/" + encode(segment)).collect(Collectors.joining());
    if (Arrays.asList(segments).contains("..") || Arrays.asList(segments).contains(".")) {
      throw new UnreadableException("a name in it would leave the path " + path);
    }
    return get(URI.create(baseUrl + path));
  }

  /** Whether a header can carry the text unchanged, as it must a cursor that is sent back. */
  public static boolean fitsAHeader(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
        return false;
      }
    }
    return true;
  }

  public Request query(String name, String value) {
    String separator = uri.getRawQuery() == null ? "?" : "&";
    return new Request(
        URI.create(uri + separator + encode(name) + "=" + encode(value)), headers, jsonBody);
  }

  /** Adds each filter as one parameter, its values joined by commas. */
  public Request query(Map<String, List<String>> filters) {
    Request request = this;
    for (Map.Entry<String, List<String>> filter : filters.entrySet()) {
      request = request.query(filter.getKey(), String.join(",", filter.getValue()));
    }
    return request;
  }

  public Request header(String name, String value) {
    Map<String, String> all = new LinkedHashMap<>(headers);
    all.put(name, value);
    return new Request(uri, all, jsonBody);
  }

  public Request post(Json body) {
    return new Request(uri, headers, body.toString());
  }

  /** Names only the host, since even a path can be part of a credential. */
  @Override
  public String toString() {
    return uri.getScheme() + "://" + uri.getHost() + (uri.getPort() < 0 ? "" : ":" + uri.getPort());
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8)
        .replace("+", "%20")
        .replace("%2C", ",")
        .replace("%3A", ":");
  }
}
