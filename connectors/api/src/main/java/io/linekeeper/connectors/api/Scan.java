package io.linekeeper.connectors.api;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A REST read of one scope, a page at a time. Scans of different scopes run side by side. {@link
 * #read} runs beside the session's callbacks, so it must not touch the session's state; the other
 * methods may.
 */
public interface Scan {
  /**
   * A scan of one JSON page, which fails on any status but 200.
   *
   * @param rows gives a {@code REPLACE} for every row of the scope, or throws
   */
  static Scan ofPage(Request page, long lagMs, Function<Json, List<Change>> rows) {
    return new Scan() {
      private boolean read;

      @Override
      public long lagMs() {
        return lagMs;
      }

      @Override
      public @Nullable Request next(SessionContext context) {
        return read ? null : page;
      }

      @Override
      public void read(Reply reply, Output out) {
        if (reply.status() != 200) {
          throw new UnreadableException("the provider answered HTTP " + reply.status());
        }
        List<Change> changes = rows.apply(reply.json());
        out.begin();
        changes.forEach(out::put);
        out.end();
        read = true;
      }
    };
  }

  /** How far its data may trail the stream. It may grow with a page, before that page's rows. */
  long lagMs();

  /** The next page, or null when there is none. A scan that has read no page has failed. */
  @Nullable Request next(SessionContext context);

  /**
   * Reads one page, whatever its status. Only an exception fails the scan: an error page that is
   * passed over counts as proof. A 429 comes here after the engine has waited and tried again.
   */
  void read(Reply reply, Output out) throws IOException;

  /**
   * Until when an error page asks for no request with this key; zero if it does not say. It is
   * called before {@link #read} or another try. The engine obeys a Retry-After header by itself.
   */
  default long retryAtMs(Reply refusal, long nowMs) {
    return 0;
  }

  /** Whether it has read only part of its scope, which serves as an audit and closes no gap. */
  default boolean isPartial() {
    return false;
  }

  /** The other scopes in which its pages show that nothing has changed unseen. */
  default List<String> alsoProven() {
    return List.of();
  }

  /** Called once at the end, unless the scan was called off. */
  default void ended(boolean complete, SessionContext context) {}

  /** Where a page's rows go. */
  interface Output {
    /** Opens the scope for rows that add, update and remove. Opening it again starts over. */
    void begin();

    /**
     * The same for pages of doubtful coverage. Their rows only correct the held ones, and a key
     * that only one side has is a gap.
     *
     * @param parts the only {@link ScanRules#part}s that the pages cover; empty for all
     */
    void beginCorrecting(List<String> parts);

    /** A {@code REPLACE} or a {@code REMOVE}. It may wait for Flink. */
    void put(Change change);

    /** Reports a row that cannot be read, which is withdrawn until it can. */
    void unreadable(String key, String detail, Slice item);

    /** Sweeps. Call it only when the body is known to be whole and successful. */
    void end();

    /** Sends no request with this key before the given time. */
    void pauseUntil(long epochMs);
  }
}
