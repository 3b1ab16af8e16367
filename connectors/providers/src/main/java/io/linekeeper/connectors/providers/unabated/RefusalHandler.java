package io.linekeeper.connectors.providers.unabated;

import io.linekeeper.connectors.api.GapReason;
import io.linekeeper.connectors.api.LinkReason;
import io.linekeeper.connectors.api.SessionContext;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a refusal of the key, the tier or the filters costs: a retry, a scope, or a halt.
 */
final class RefusalHandler {
  /**
   * A refusal that anyone may have written is taken for Unabated's once it has lasted this long.
   */
  private static final long LASTING_MS = 20_000;

  /** Stands for the requests that lead to a stream, beside those of each scope. */
  private static final String CONNECTING = "";

  private final UnabatedFeed feed;
  private final SessionContext context;
  private final Map<String, Long> refusedSinceMs = new HashMap<>();
  private final Set<String> forbiddenScopes = new HashSet<>();
  private @Nullable String keyRefusedByAPage;

  RefusalHandler(UnabatedFeed feed, SessionContext context) {
    this.feed = feed;
    this.context = context;
  }

  void onStreamOpen() {
    refusedSinceMs.remove(CONNECTING);
    forbiddenScopes.clear();
  }

  /** Ends the attempt, for a 400, 401 or 403 on the way to a stream. */
  void onConnectRefused(Refusal refusal) {
    if (!isUnabateds(CONNECTING, refusal)) {
      String cause = "A request on the way to the stream failed: " + refusal.describe();
      context.wire().reconnect(LinkReason.REFUSED, cause + ". If this lasts, check any proxy.");
    } else if (refusal.status() == 401) {
      haltForTheKey();
    } else if (refusal.status() == 403) {
      context
          .wire()
          .halt(
              GapReason.FORBIDDEN.word(),
              "The Unabated key is inactive, or its tier has no streaming, which needs Concierge or"
                  + " Enterprise. Check the account.");
    } else {
      String cause = "Unabated refused the subscription: " + refusal.describe();
      context
          .wire()
          .halt("bad-request", cause + ". Correct the feed's leagues, channels or filters.");
    }
  }

  /**
   * A key may cover one league and not the next, so a 403 costs its scope, and halts the feed only
   * when no scope is left.
   *
   * @param denial the scan's 401 or 403, if it got one
   */
  void onScanEnded(UnabatedChannel channel, String scope, @Nullable Refusal denial) {
    String name = (channel.word + " " + (scope.isEmpty() ? "" : "of " + scope)).strip();
    if (denial == null) {
      refusedSinceMs.remove(name);
      forbiddenScopes.remove(name);
    } else if (!isUnabateds(name, denial)) {
      return;
    } else if (denial.status() == 401) {
      onKeyRefusedByAPage();
    } else if (forbiddenScopes.add(name)) {
      String detail =
          "Unabated refuses this key the %s (HTTP 403). Check the account, or the feed's leagues, market-types and channels."
              .formatted(name);
      context.table(channel.word).gap(scope, GapReason.FORBIDDEN, detail);
      if (forbiddenScopes.size()
          == feed.channels().stream().mapToInt(each -> feed.scopes(each).size()).sum()) {
        context.wire().halt(GapReason.FORBIDDEN.word(), detail);
      }
    }
  }

  /** The key was read when the stream opened, and may have been replaced since. */
  private void onKeyRefusedByAPage() {
    if (context.apiKey().equals(keyRefusedByAPage)) {
      haltForTheKey();
    } else {
      keyRefusedByAPage = context.apiKey();
      context
          .wire()
          .reconnect(
              LinkReason.REFUSED, "Unabated refused the API key for a page. Reading it anew.");
    }
  }

  private void haltForTheKey() {
    String remedy = " Put a valid key in " + feed.settings().apiKey() + ".";
    context.wire().halt("bad-key", "Unabated does not accept the API key." + remedy);
  }

  private boolean isUnabateds(String requests, Refusal refusal) {
    long nowMs = context.nowMs();
    return switch (refusal.author()) {
      case UNABATED -> true;
      case PROXY -> false;
      case UNKNOWN ->
          nowMs - refusedSinceMs.computeIfAbsent(requests, first -> nowMs) >= LASTING_MS;
    };
  }
}
