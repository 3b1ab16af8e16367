package io.linekeeper.simulator.sharpapi;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.ArmedFaults;
import io.linekeeper.simulator.Json;
import io.linekeeper.simulator.Request;
import io.linekeeper.simulator.Response;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** {@code GET /odds}, read from a copy of the rows that is refreshed once per REST lag. */
final class OddsPages {
  static final String PATH = "/api/v1/odds";

  private static final int MAX_LIMIT = 200;
  private static final int MAX_OFFSET = 500;

  /** Only REST knows these. On a stream they are types that no row has. */
  private static final Map<String, String> MARKET_GROUPS =
      Map.of(
          "main", "moneyline,point_spread,total_points",
          "spread", "point_spread",
          "total", "total_points",
          "props", "player_points");

  private final Store store;
  private final ArmedFaults armed;
  private final long lagMs;

  OddsPages(Store store, ArmedFaults armed, long lagMs) {
    this.store = store;
    this.armed = armed;
    this.lagMs = lagMs;
  }

  /** Throws {@link IllegalArgumentException} if a parameter is malformed. */
  Response read(Request request, long nowMs, long cachedAtMs) {
    Filter filter = new Filter(withGroupsExpanded(request.query()));
    String cursor = request.parameter("cursor");
    int limit = Math.min(MAX_LIMIT, Integer.parseInt(request.query().getOrDefault("limit", "50")));
    int offset = cursor != null ? 0 : Integer.parseInt(request.query().getOrDefault("offset", "0"));
    String scope = filter.hash() + " ";
    String after =
        cursor == null ? scope : new String(Base64.getUrlDecoder().decode(cursor), UTF_8);
    if (limit < 1 || offset < 0 || !after.startsWith(scope)) {
      return Errors.response(400, "validation_error");
    }
    if (offset > MAX_OFFSET) {
      return Errors.response(400, "offset_too_large");
    }
    if (cursor != null && armed.fires(SharpApiFault.CURSOR_EXPIRED)) {
      return Errors.response(400, "cursor_expired");
    }
    if (armed.fires(SharpApiFault.WAIT_IN_BODY)) {
      return Errors.rateLimitedWithNoHeader(3);
    }
    long refreshedMs =
        Math.min(cachedAtMs, lagMs == 0 ? nowMs : nowMs - Math.floorMod(nowMs, lagMs));
    boolean warming = armed.fires(SharpApiFault.FALSE_EMPTY_PAGE);
    List<JsonNode> found =
        warming
            ? List.of()
            : rows(filter, after.substring(scope.length()), offset + limit + 1, refreshedMs);
    List<JsonNode> page = found.stream().skip(offset).limit(limit).toList();
    boolean more = found.size() > offset + limit;

    ObjectNode body = Json.object().set("data", Json.array(page));
    ObjectNode pagination =
        body.putObject("pagination")
            .put("limit", limit)
            .put("offset", offset)
            .put("count", page.size())
            .put("has_more", more);
    if (more) {
      String next = scope + Store.restPosition(page.get(limit - 1));
      pagination.put("next_offset", offset + limit);
      pagination.put("next_cursor", Base64.getUrlEncoder().encodeToString(next.getBytes(UTF_8)));
    } else {
      pagination.putNull("next_offset");
    }
    if (page.isEmpty()) {
      body.putObject("meta")
          .putObject("store")
          .put("ready", true)
          .put("rows", store.table(Channel.ODDS).size())
          .put("reason", warming ? "warming" : "no_match");
    }
    return Response.json(200, body.put("updated_at", Instant.ofEpochMilli(refreshedMs).toString()));
  }

  private static Map<String, String> withGroupsExpanded(Map<String, String> query) {
    Map<String, String> expanded = new HashMap<>(query);
    expanded.computeIfPresent(
        "market",
        (name, markets) ->
            Arrays.stream(markets.split(",", -1))
                .map(market -> MARKET_GROUPS.getOrDefault(market, market))
                .collect(Collectors.joining(",")));
    return expanded;
  }

  private List<JsonNode> rows(Filter filter, String after, int atMost, long atMs) {
    List<JsonNode> rows = new ArrayList<>();
    for (String position : store.restOrder().tailSet(after, false)) {
      JsonNode row =
          store.table(Channel.ODDS).getAt(position.substring(position.lastIndexOf('|') + 1), atMs);
      if (row != null && filter.passes(row) && Store.restPosition(row).equals(position)) {
        rows.add(row);
        if (rows.size() == atMost) {
          break;
        }
      }
    }
    return rows;
  }
}
