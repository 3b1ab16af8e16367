package io.linekeeper.connectors.providers.sportradar;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.linekeeper.connectors.api.Framing;
import io.linekeeper.connectors.api.LinkReason;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.Wire;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Subscribes, follows the redirect to the stream, and keeps the session id that resumes it. The
 * cursor is the time of the last frame, a space, and that id.
 */
final class PushSubscription {
  private static final long RESUME_WINDOW_MS = Duration.ofMinutes(10).toMillis();
  private static final long CURSOR_EVERY_MS = 5_000;
  private static final int NO_SERVICE = 596;
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

  private record Refusal(SportradarError error, int status) {}

  private final PushConnection connection;
  private final SessionContext context;
  private final Wire wire;

  private URI address;
  private boolean redirected;
  private String offeredId = "";
  private String sessionId = "";
  private long lastFrameAtMs;
  private int streamRefusals;
  private boolean secondPath;
  private boolean hasStreamed;

  /** The provider's refusal of golf's other path, if that was the last answer. */
  private @Nullable Refusal otherPathsRefusal;

  PushSubscription(PushConnection connection, SessionContext context) {
    this.connection = connection;
    this.context = context;
    this.wire = context.wire();
    this.address = connection.subscribe(false).uri();
  }

  /** Offers the id however old it is: a refusal costs nothing, and our time for it may be stale. */
  void connect(@Nullable String cursor) {
    int space = cursor == null ? -1 : cursor.indexOf(' ');
    Request request = connection.subscribe(secondPath);
    offeredId = "";
    if (cursor != null && space > 0) {
      lastFrameAtMs = Long.parseLong(cursor.substring(0, space));
      offeredId = cursor.substring(space + 1);
      context.conceal(offeredId);
      request = request.query("resumeSessionId", offeredId);
    }
    sessionId = "";
    redirected = false;
    address = request.uri();
    wire.open(SportradarEndpoints.withKey(request, context.apiKey()), Framing.JSON_VALUES);
  }

  void onRefused(Reply reply) {
    Refusal before = otherPathsRefusal;
    otherPathsRefusal = null;
    if (REDIRECTS.contains(reply.status())) {
      follow(reply.header("location"));
    } else if (redirected) {
      // A token is good once and for a minute, so the first refusal says nothing against the id.
      if (reply.status() / 100 == 4 && ++streamRefusals > 1) {
        context.memory().saveCursor(null);
      }
      String cause = "The stream's host answered HTTP " + reply.status();
      wire.reconnect(LinkReason.REFUSED, cause + ". Subscribing again for a new token.");
    } else if (connection.feed().api().hasTwoPushPaths()) {
      refuseOnePath(new Refusal(SportradarError.of(reply), reply.status()), before);
    } else {
      refuse(SportradarError.of(reply), reply.status());
    }
  }

  /**
   * Takes the new session's id.
   *
   * @return whether old messages may be replayed on this stream
   */
  boolean onOpen() {
    long silentMs = context.nowMs() - lastFrameAtMs;
    boolean sameSession = sessionId.equals(offeredId);
    if (!offeredId.isEmpty() && !sameSession) {
      String when = silentMs / 1000 + " s after the last frame of the old one.";
      context.notice("The provider opened a new session for " + connection.name() + ", " + when);
    }
    streamRefusals = 0;
    hasStreamed = true;
    otherPathsRefusal = null;
    saveCursor();
    // Nothing says that a resumed session keeps its id, so only the window rules a replay out.
    return !offeredId.isEmpty() && (sameSession || silentMs <= RESUME_WINDOW_MS + CURSOR_EVERY_MS);
  }

  void onFrame() {
    if (context.nowMs() - lastFrameAtMs >= CURSOR_EVERY_MS) {
      saveCursor();
    }
  }

  private void saveCursor() {
    lastFrameAtMs = context.nowMs();
    context.memory().saveCursor(sessionId.isEmpty() ? null : lastFrameAtMs + " " + sessionId);
  }

  /** A gateway may answer a path that it lacks as it does a bad key, so both paths must refuse. */
  private void refuseOnePath(Refusal refusal, @Nullable Refusal before) {
    SportradarError error = refusal.error();
    boolean mayBeThePath = error == SportradarError.REFUSED || refusal.status() == NO_SERVICE;
    secondPath ^= error.needsAPerson() || (mayBeThePath && !hasStreamed);
    if (!error.needsAPerson()) {
      refuse(error, refusal.status());
    } else if (before == null) {
      otherPathsRefusal = refusal;
      wire.reconnect(
          LinkReason.REFUSED,
          "Subscribing got HTTP " + refusal.status() + ". Trying golf's other path.");
    } else {
      // One of the paths is wrong anyway, so a refused key is the more telling answer.
      Refusal telling = error == SportradarError.UNAUTHORIZED ? refusal : before;
      refuse(telling.error(), telling.status());
    }
  }

  private void refuse(SportradarError refusal, int status) {
    if (!refusal.needsAPerson()) {
      context.budget().pauseUntil(context.nowMs() + refusal.pauseMs);
      wire.reconnect(refusal.reason, refusal.detail(status));
    } else if (offeredId.isEmpty()) {
      wire.halt(refusal.reason, refusal.detail(status));
    } else {
      context.memory().saveCursor(null);
      wire.reconnect(
          LinkReason.REFUSED,
          "A resume got HTTP " + status + ". Subscribing without the session id.");
    }
  }

  /** The location is a credential and names another domain, so it gets no key and no message. */
  private void follow(String location) {
    URI target;
    try {
      target = address.resolve(new URI(location.strip()));
    } catch (URISyntaxException e) {
      throw new UnreadableException("its redirect is not a URL");
    }
    String scheme = String.valueOf(target.getScheme());
    if (location.isBlank() || target.getHost() == null || !scheme.matches("(?i)https?")) {
      throw new UnreadableException("its redirect is not an HTTP URL");
    }
    readCredentials(target);
    if (address.getScheme().equalsIgnoreCase("https") && scheme.equalsIgnoreCase("http")) {
      wire.reconnect(
          "insecure-redirect",
          "The provider redirected from HTTPS to plain HTTP, which is refused. Check base-url and any proxy.");
      return;
    }
    address = target;
    redirected = true;
    wire.follow(Request.get(target).header("accept", "application/json"), Framing.JSON_VALUES);
  }

  private void readCredentials(URI target) {
    for (String parameter : Objects.requireNonNullElse(target.getRawQuery(), "").split("&", -1)) {
      String raw = parameter.substring(parameter.indexOf('=') + 1);
      boolean isId = parameter.startsWith("sessionId=");
      if (!raw.isEmpty() && (isId || parameter.startsWith("token="))) {
        // An opaque value's plus sign is a plus sign, not a form's space.
        String value = URLDecoder.decode(raw.replace("+", "%2B"), UTF_8);
        context.conceal(raw);
        context.conceal(value);
        sessionId = isId ? value : sessionId;
      }
    }
  }
}
