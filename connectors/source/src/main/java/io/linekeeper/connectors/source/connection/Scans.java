package io.linekeeper.connectors.source.connection;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.Link;
import io.linekeeper.connectors.api.Origin;
import io.linekeeper.connectors.api.RepairRequest;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.Scan;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.Session;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.api.json.UnreadableException;
import io.linekeeper.connectors.source.transport.Transport;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.event.ScanKind;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Runs the supervisor's requests as REST scans, each scope's beside the others'. Everything here
 * holds the driver's lock, except the reading of a page, which must not hold up the live stream.
 */
final class Scans {
  private static final Duration STALL_TIMEOUT = Duration.ofSeconds(60);

  /** A board may take two minutes to arrive. */
  private static final long PAGE_TIMEOUT_MS = 3 * 60_000;

  /** Ends a scan whose pages never do. */
  private static final long TIMEOUT_MS = 15 * 60_000;

  /** Providers limit the requests in flight. A page that is slow gives up its place. */
  private static final int MAX_BRISK = 4;

  private static final long BRISK_MS = 2_000;
  private static final int MAX_RUNNING = 16;
  private static final int THROTTLED_TRIES = 3;
  private static final long THROTTLED_PAUSE_MS = 2_000;

  /** Far more than are asked for while the repeats of one request can still be on their way. */
  private static final int REMEMBERED_IDS = 1_000;

  private record Target(TopicId topic, String scope) {}

  private final Map<Target, RepairRequest> waiting = new LinkedHashMap<>();
  private final Map<Target, Run> running = new LinkedHashMap<>();

  /** Requests that ran on this stream, and so have an outcome coming: their repeats are ignored. */
  private final Deque<String> recentIds = new ArrayDeque<>();

  private final Parts parts;
  private final Link link;

  Scans(Parts parts, Link link) {
    this.parts = parts;
    this.link = link;
  }

  void request(RepairRequest request) {
    Target target = new Target(request.topic(), request.scope());
    if (recentIds.contains(request.id()) || scopeOf(target) == null) {
      return;
    }
    waiting.merge(
        target, request, (known, next) -> next.requestedAt() < known.requestedAt() ? known : next);
    Run run = running.get(target);
    // An audit that began before a gap cannot close it, and may trickle for minutes.
    if (run != null
        && run.request.reasons().isEmpty()
        && !request.reasons().isEmpty()
        && request.requestedAt() > run.request.requestedAt()) {
      run.stop();
    }
  }

  boolean waitsForBudget() {
    return running.values().stream().anyMatch(Run::waitsForBudget);
  }

  /** The time before which no running or future scan can have begun. */
  long earliestBeginMs() {
    return running.values().stream().mapToLong(run -> run.beganAt).min().orElse(parts.time().now());
  }

  /** Sends the pages that the budget allows, and starts the scans that there is room for. */
  void advance(Session session) {
    List.copyOf(running.values()).forEach(Run::advance);
    for (Target next = nextToStart(); next != null; next = nextToStart()) {
      RepairRequest request = Objects.requireNonNull(waiting.remove(next));
      Scan scan = session.repair(request);
      if (scan != null) {
        new Run(next, request, scan).advance();
      }
    }
  }

  /** A snapshot of the topic is starting, which will prove more than a scan of it could. */
  void yieldTo(TopicId topic) {
    cancel(target -> target.topic().equals(topic));
  }

  /** A scope that has left must not get its rows back. */
  void cancelUnlisted() {
    cancel(target -> scopeOf(target) == null);
  }

  void cancelAll() {
    cancel(target -> true);
    recentIds.clear();
  }

  private void cancel(Predicate<Target> which) {
    waiting.keySet().removeIf(which);
    for (Run run : List.copyOf(running.values())) {
      if (which.test(run.target)) {
        recentIds.remove(run.request.id());
        run.stop();
      }
    }
  }

  private @Nullable Target nextToStart() {
    long nowMs = parts.time().now();
    if (waiting.isEmpty()
        || running.size() >= MAX_RUNNING
        || waitsForBudget()
        || running.values().stream().filter(run -> nowMs - run.sentAtMs < BRISK_MS).count()
            >= MAX_BRISK) {
      return null;
    }
    return waiting.keySet().stream()
        .filter(target -> !running.containsKey(target))
        .min(Comparator.comparing(target -> !Objects.requireNonNull(scopeOf(target)).inPlay()))
        .orElse(null);
  }

  private @Nullable Scope scopeOf(Target target) {
    return parts.outlet().scope(target.topic(), target.scope());
  }

  private final class Run implements Transport.ReplyListener, Scan.Output {
    final Target target;
    final RepairRequest request;
    final Scan scan;
    final long beganAt = parts.time().next();
    final Staging staging;
    @Nullable Request page;
    Transport.@Nullable Exchange exchange;
    PageMemory.@Nullable Reading reading;
    long sentAtMs;
    int pagesRead;
    int throttled;
    boolean scopeOpen;

    Run(Target target, RepairRequest request, Scan scan) {
      this.target = target;
      this.request = request;
      this.scan = scan;
      this.staging = new Staging(request.topic());
      running.put(target, this);
      recentIds.add(request.id());
      if (recentIds.size() > REMEMBERED_IDS) {
        recentIds.remove();
      }
    }

    boolean waitsForBudget() {
      return page != null && exchange == null;
    }

    void advance() {
      if (!isRunning()) {
        return;
      }
      long nowMs = parts.time().now();
      if (nowMs - beganAt > TIMEOUT_MS
          || (exchange != null && nowMs - sentAtMs > PAGE_TIMEOUT_MS)) {
        finish("it was not done after " + (nowMs - beganAt) / 60_000 + " minutes");
        return;
      }
      try {
        if (page == null) {
          page = scan.next(link);
        }
        if (!isRunning()) {
          return;
        }
        if (page == null) {
          finish(
              pagesRead == 0
                  ? "it had no page to read"
                  : scopeOpen && !scan.isPartial() ? "its last page never came" : null);
        } else if (exchange == null && parts.spend(page)) {
          sentAtMs = nowMs;
          exchange = parts.environment().transport().call(page, STALL_TIMEOUT, this);
        }
      } catch (RuntimeException e) {
        finish(parts.redactor().cause(e));
      }
    }

    @Override
    public void onReply(Reply reply) {
      if (retriesLater(reply)) {
        return;
      }
      try {
        scan.read(reply, this);
        pageEnded(null);
      } catch (IOException | RuntimeException e) {
        pageEnded(e);
      }
    }

    @Override
    public void onFailure(String cause) {
      pageEnded(new IOException(cause));
    }

    @Override
    public void begin() {
      begin(ScanKind.REST, List.of());
    }

    @Override
    public void beginCorrecting(List<String> covered) {
      begin(ScanKind.REST_CORRECTING, covered);
    }

    private void begin(ScanKind kind, List<String> covered) {
      whileRunning(
          () -> {
            closeScope(false);
            scopeOpen = true;
            // A scan that only corrects is rare, and its table may be too large to remember.
            PageMemory pages =
                kind == ScanKind.REST ? parts.outlet().pages(target.topic(), target.scope()) : null;
            Event.Begin begin =
                new Event.Begin(
                    target.topic(),
                    parts.time().next(),
                    target.scope(),
                    pages != null && pages.hasSamples() ? ScanKind.REST_CHECKED : kind,
                    beganAt - scan.lagMs(),
                    covered);
            reading = pages == null ? null : pages.read(begin);
            parts.outbox().add(begin);
          });
    }

    @Override
    public void put(Change change) {
      whileRunning(
          () -> {
            if (!scopeOpen) {
              throw new IllegalStateException("A scan put a row outside its scope.");
            }
            staging.check(reading == null ? change : reading.pass(change, parts.time().now()));
            if (staging.isFull()) {
              flush();
            }
          });
      parts.outbox().awaitRoom();
    }

    @Override
    public void unreadable(String key, String detail, Slice item) {
      whileRunning(
          () -> parts.outlet().reject(target.topic().channel(), "unreadable", detail, item));
      put(Change.unreadable(key, target.scope()));
    }

    @Override
    public void end() {
      whileRunning(
          () -> {
            String key = reading == null ? null : reading.trailsAt();
            if (key != null) {
              throw new UnreadableException(
                  "its page trails the stream by more than rest-lag, as the row " + key + " shows");
            }
            closeScope(true);
          });
    }

    @Override
    public void pauseUntil(long epochMs) {
      whileRunning(() -> link.pauseUntil(epochMs));
    }

    void stop() {
      if (exchange != null) {
        exchange.cancel();
      }
      closeScope(false);
      running.remove(target, this);
    }

    @SuppressWarnings("ReferenceEquality") // A later run may have taken this one's place.
    private boolean isRunning() {
      return running.get(target) == this;
    }

    private boolean retriesLater(Reply reply) {
      synchronized (parts.lock()) {
        long nowMs = parts.time().now();
        Budget budget = parts.environment().budget();
        boolean told = reply.status() >= 400 && budget.obey(reply, nowMs);
        if (reply.status() != 429 || ++throttled >= THROTTLED_TRIES) {
          return !isRunning();
        }
        if (!told) {
          budget.pauseUntil(nowMs + throttled * THROTTLED_PAUSE_MS, nowMs);
        }
        exchange = null;
        return true;
      }
    }

    private void pageEnded(@Nullable Exception cause) {
      synchronized (parts.lock()) {
        if (!isRunning()) {
          return;
        }
        page = null;
        exchange = null;
        throttled = 0;
        pagesRead++;
        flush();
        if (cause == null) {
          advance();
        } else {
          finish(parts.redactor().cause(cause));
        }
      }
    }

    private void finish(@Nullable String failure) {
      stop();
      scan.ended(failure == null, link);
      parts.outlet().flush();
      report(target.scope(), request.id(), scan.isPartial(), failure);
      if (failure == null) {
        scan.alsoProven().forEach(scope -> report(scope, Event.Outcome.UNCHANGED, false, null));
      }
    }

    private void report(String scope, String requestId, boolean partial, @Nullable String failure) {
      parts
          .outlet()
          .outcome(
              new Event.Outcome(
                  target.topic(),
                  parts.time().now(),
                  scope,
                  requestId,
                  beganAt,
                  scan.lagMs(),
                  partial,
                  failure));
    }

    private void closeScope(boolean complete) {
      flush();
      if (scopeOpen) {
        scopeOpen = false;
        long atMs = parts.time().next();
        parts
            .outbox()
            .add(
                new Event.End(
                    target.topic(),
                    atMs,
                    target.scope(),
                    complete,
                    reading == null ? 0 : reading.reachesMs()));
        if (reading != null) {
          reading.end(complete, atMs);
        }
      }
    }

    private void flush() {
      if (!staging.isEmpty()) {
        parts.outbox().add(staging.drain(Origin.REPAIR, parts.time().now()));
      }
    }

    private void whileRunning(Runnable action) {
      synchronized (parts.lock()) {
        if (!isRunning()) {
          throw new CancellationException();
        }
        action.run();
      }
    }
  }
}
