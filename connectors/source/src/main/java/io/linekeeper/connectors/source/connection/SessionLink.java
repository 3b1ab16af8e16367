package io.linekeeper.connectors.source.connection;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.Framing;
import io.linekeeper.connectors.api.GapReason;
import io.linekeeper.connectors.api.Link;
import io.linekeeper.connectors.api.Origin;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.schema.event.LinkState;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries each of a session's commands to the part of the driver that it concerns. */
final class SessionLink implements Link {
  private static final Logger LOG = LoggerFactory.getLogger(SessionLink.class);

  private final Parts parts;
  private final Outlet outlet;
  private final Attempts attempts;
  private final Dialer dialer;
  private final Cursors cursors;

  SessionLink(Parts parts, Attempts attempts, Dialer dialer, Cursors cursors) {
    this.parts = parts;
    this.outlet = parts.outlet();
    this.attempts = attempts;
    this.dialer = dialer;
    this.cursors = cursors;
  }

  @Override
  public long nowMs() {
    return parts.time().now();
  }

  @Override
  public String apiKey() {
    return attempts.apiKey();
  }

  @Override
  public void conceal(String secret) {
    parts.redactor().conceal(secret);
  }

  @Override
  public void call(Request request, Consumer<Reply> onReply) {
    attempts.dial(() -> dialer.call(request, onReply));
  }

  @Override
  public void open(Request request, Framing framing) {
    attempts.dial(() -> dialer.open(request, framing, false));
  }

  @Override
  public void follow(Request request, Framing framing) {
    attempts.dial(() -> dialer.open(request, framing, true));
  }

  @Override
  public void send(String text) {
    dialer.send(text);
  }

  @Override
  public void acknowledged() {
    attempts.acknowledged();
  }

  @Override
  public void ready() {
    outlet.flush();
    outlet.gapWhereUnproven();
    attempts.established();
  }

  @Override
  public void resumed() {
    attempts.established();
  }

  @Override
  public void reconnect(String reason, String detail) {
    attempts.end(reason, detail);
  }

  @Override
  public void halt(String reason, String detail) {
    attempts.stop(LinkState.HALTED, reason, detail);
  }

  @Override
  public void pauseUntil(long epochMs) {
    parts.environment().budget().pauseUntil(epochMs, nowMs());
  }

  @Override
  public long affordableRequests(long withinMs) {
    return parts.environment().budget().affordable(nowMs(), withinMs);
  }

  @Override
  public void put(String channel, Origin origin, Change change) {
    outlet.put(channel, origin, change);
  }

  @Override
  public void beginSnapshot(String channel) {
    dropReplay();
    attempts.scans().yieldTo(outlet.topic(channel));
    cursors.forget();
    outlet.beginSnapshot(channel);
  }

  @Override
  public void endSnapshot(String channel) {
    outlet.endSnapshot(channel);
  }

  @Override
  public long spareRequests() {
    return parts.environment().budget().spare(nowMs());
  }

  @Override
  public void scopes(String channel, List<Scope> scopes) {
    outlet.scopes(channel, scopes, () -> attempts.scans().cancelUnlisted());
  }

  @Override
  public void gap(String channel, String scope, GapReason reason, String detail) {
    outlet.flush();
    outlet.gap(channel, scope, reason, detail);
  }

  @Override
  public void reject(String channel, String detail, Slice item) {
    outlet.reject(channel, "unreadable", detail, item);
    outlet.countDiscard(channel);
    outlet.gap(channel, Scope.WHOLE, GapReason.UNREADABLE, detail);
    parts.hold().lose();
  }

  @Override
  public void unreadable(
      String channel, Origin origin, String scope, String key, String detail, Slice item) {
    outlet.reject(channel, "unreadable", detail, item);
    outlet.put(channel, origin, Change.unreadable(key, scope));
  }

  @Override
  public void discard(String channel, String detail, Slice item) {
    outlet.discard(channel, detail, item);
  }

  @Override
  public void suspect(String channel) {
    outlet.suspect(channel);
  }

  @Override
  public void beginReplay() {
    outlet.beginReplay();
  }

  @Override
  public boolean inReplay() {
    return outlet.inReplay();
  }

  @Override
  public void endReplay() {
    outlet.endReplay();
  }

  @Override
  public void holdReplay() {
    outlet.flush();
    parts.hold().begin(nowMs());
  }

  @Override
  public void releaseReplay() {
    outlet.releaseReplay();
    cursors.replayReleased();
  }

  @Override
  public void dropReplay() {
    outlet.flush();
    parts.hold().drop();
    cursors.replayDropped();
  }

  @Override
  public void cursor(@Nullable String cursor) {
    cursors.set(cursor);
  }

  @Override
  public void memo(String memo) {
    cursors.memo(memo);
  }

  @Override
  public void echo() {
    attempts.echo();
  }

  @Override
  public void skipped() {
    parts.environment().tally().add("skippedFrames", "");
  }

  @Override
  public void staleBooks(Collection<String> books) {
    attempts.staleBooks(books.stream().map(parts.redactor()::line).sorted().limit(200).toList());
  }

  @Override
  public void notice(String message) {
    LOG.info("Feed {}: {}", parts.settings().name(), parts.redactor().line(message));
  }
}
