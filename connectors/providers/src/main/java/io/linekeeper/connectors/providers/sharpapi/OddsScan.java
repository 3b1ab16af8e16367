package io.linekeeper.connectors.providers.sharpapi;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.Scan;
import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.Timestamps;
import io.linekeeper.connectors.api.TrailingPageException;
import io.linekeeper.connectors.api.Version;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Salvage;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads REST's list of odds. Its scope may differ from the stream's, so it only corrects rows. */
final class OddsScan implements Scan {
  static final int PAGE_ROWS = 200;
  private static final int MAX_RESTARTS = 2;
  private static final int MAX_CURSOR_CHARS = 4096;
  private static final long CLOCK_MARGIN_MS = 5_000;

  private final SharpApiFeed feed;
  private final long maxPages;
  private final SharpApiRepairPlanner planner;
  private final List<String> events;

  private final Map<String, Long> rowsByEvent = new HashMap<>();
  private boolean cutShort;
  private long askedAtMs;
  private long pages;
  private int restarts;
  private String cursor = "";

  private boolean done;

  /**
   * @param events the only ones to read; empty for all
   */
  OddsScan(SharpApiFeed feed, long maxPages, List<String> events, SharpApiRepairPlanner planner) {
    this.feed = feed;
    this.maxPages = maxPages;
    this.events = events;
    this.planner = planner;
  }

  @Override
  public boolean isPartial() {
    return cutShort || !events.isEmpty();
  }

  @Override
  public long lagMs() {
    return feed.longestLagMs();
  }

  @Override
  public @Nullable Request next(SessionContext context) {
    if (done) {
      return null;
    }
    askedAtMs = context.nowMs();
    Request request = feed.oddsRequest(context.apiKey(), PAGE_ROWS, events);
    return cursor.isEmpty() ? request : request.query("cursor", cursor);
  }

  @Override
  public void read(Reply reply, Output out) {
    pages++;
    out.pauseUntil(SharpApiError.resetAtMs(reply, askedAtMs));
    if (reply.status() != 200) {
      restartOrFail(reply);
      return;
    }
    Json page = reply.salvagedJson();
    refuseFalsePage(reply, page);
    List<Json> rows = SharpApiRowWriter.listIn(page, "data");
    boolean first = cursor.isEmpty();
    cursor = nextCursor(page);
    if (first) {
      rowsByEvent.clear();
      out.beginCorrecting(events);
    }
    putRows(rows, out);
    cutShort = !cursor.isEmpty() && pages >= maxPages;
    done = cursor.isEmpty() || cutShort;
    if (cursor.isEmpty()) {
      out.end();
    }
  }

  @Override
  public long retryAtMs(Reply refusal, long nowMs) {
    return SharpApiError.of(refusal).retryAtMs(refusal, nowMs);
  }

  @Override
  public void ended(boolean complete, SessionContext context) {
    if (complete) {
      planner.onScanned(events, rowsByEvent, !cutShort);
    } else {
      planner.onScanFailed();
    }
  }

  private void putRows(List<Json> rows, Output out) {
    String idField = SharpApiChannel.ODDS.keyField;
    List<Change> changes = new ArrayList<>();
    List<Json> odd = new ArrayList<>();
    for (Json row : rows) {
      String id = row.get(idField).textOr("");
      Salvage.Stub stub = Salvage.stub(row);
      if (stub != null) {
        out.unreadable(stub.scalars().get(idField).textOr(""), stub.detail(), stub.text());
      } else if (id.isEmpty() || id.length() > Change.MAX_KEY_CHARS || !OddsRules.isFull(row)) {
        odd.add(row);
      } else {
        rowsByEvent.merge(row.get(OddsRules.EVENT).textOr(""), 1L, Long::sum);
        changes.add(Change.of(Change.Kind.REPLACE, id, row.slice()));
      }
    }
    if (changes.isEmpty() && !odd.isEmpty()) {
      throw new UnreadableException("none of its rows has an id and a sportsbook");
    }
    changes.forEach(out::put);
    for (Json row : odd) {
      String detail = "A row of a page has no usable id, or no sportsbook.";
      out.unreadable(row.get(idField).textOr(""), detail, row.slice());
    }
  }

  private void restartOrFail(Reply reply) {
    SharpApiError error = SharpApiError.of(reply);
    if (!error.code().equals("cursor_expired") || ++restarts > MAX_RESTARTS) {
      throw new UnreadableException("SharpAPI answered HTTP " + reply.status() + error.describe());
    }
    cursor = "";
  }

  private void refuseFalsePage(Reply reply, Json page) {
    Json meta = page.get("meta");
    String store = meta.get("store").get("reason").textOr("");
    if (page.get("success").isFalse()) {
      throw new UnreadableException("it reports a failure" + SharpApiError.of(page).describe());
    }
    if (store.equals("warming") || store.equals("store_empty")) {
      throw new UnreadableException("SharpAPI's store is not loaded yet (" + store + ")");
    }
    if (meta.get("books").get("reason").textOr("").equals("selection_disjoint")) {
      throw new UnreadableException("the books chosen in the SharpAPI account match none of ours");
    }
    if (SharpApiError.headerNumber(reply, "X-Data-Delay") > lagMs() / 1000) {
      throw new TrailingPageException("this plan's REST data is delayed by more than rest-lag");
    }
    long updatedAtMs = Timestamps.epochMs(page.get("updated_at"));
    if (updatedAtMs != Version.ABSENT && updatedAtMs < askedAtMs - lagMs() - CLOCK_MARGIN_MS) {
      throw new TrailingPageException("its updated_at is more than rest-lag ago");
    }
  }

  /** Empty on the last page. */
  private static String nextCursor(Json page) {
    Json paging = (page.get("pagination").isObject() ? page : page.get("meta")).get("pagination");
    if (paging.get("has_more").isFalse()) {
      return "";
    }
    String next = paging.get("next_cursor").textOr("");
    if (next.isEmpty() || next.length() > MAX_CURSOR_CHARS) {
      throw new UnreadableException("it is not marked as the last page, and names no next one");
    }
    return next;
  }
}
