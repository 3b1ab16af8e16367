package io.linekeeper.connectors.providers.unabated;

import com.fasterxml.jackson.core.JsonParser;
import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.Scan;
import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Salvage;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads one scope's pages in turn, and sweeps after the last. */
final class PagedScan implements Scan {
  /**
   * @param request from the API key
   * @param rowDepth how deep its rows lie, where the envelope has depth 1
   */
  record Page(String scope, Function<String, Request> request, int rowDepth, Rows rows) {}

  /** Takes a page's data apart. A row may be a {@link Salvage} stub. */
  interface Rows {
    void read(JsonParser data, Consumer<Json> onRow) throws IOException;
  }

  private final Channel channel;
  private final long lagMs;
  private final List<Page> pages;
  private int current = -1;

  PagedScan(Channel channel, long lagMs, List<Page> pages) {
    this.channel = channel;
    this.lagMs = lagMs;
    this.pages = pages;
  }

  @Override
  public long lagMs() {
    return lagMs;
  }

  @Override
  public @Nullable Request next(SessionContext context) {
    return ++current < pages.size() ? pages.get(current).request().apply(context.apiKey()) : null;
  }

  @Override
  public void read(Reply reply, Output out) throws IOException {
    Page page = pages.get(current);
    if (current == 0) {
      out.begin();
    }
    try {
      InputStream body =
          reply.status() / 100 == 2 ? Salvage.rowsAt(page.rowDepth(), reply.body()) : reply.body();
      Envelope.read(
          new Reply(reply.status(), reply.headers(), body),
          data -> page.rows().read(data, row -> put(page, row, out)));
    } catch (UnreadableException e) {
      String path = page.request().apply("").uri().getPath();
      throw new UnreadableException(path + " failed: " + e.getMessage());
    }
    if (current == pages.size() - 1) {
      out.end();
    }
  }

  private void put(Page page, Json row, Output out) {
    Salvage.Stub stub = Salvage.stub(row);
    if (stub == null) {
      String key = channel.key(row.get(channel.keyField));
      out.put(new Change(Change.Kind.REPLACE, key, page.scope(), row.slice(), Slice.EMPTY));
    } else {
      long id = stub.scalars().get(channel.keyField).longOr(-1);
      out.unreadable(
          id < 0 ? "" : Long.toString(id), "A row could not be read: " + stub.cause(), stub.text());
    }
  }
}
