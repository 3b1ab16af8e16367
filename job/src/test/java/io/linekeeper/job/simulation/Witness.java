package io.linekeeper.job.simulation;

import io.linekeeper.simulator.Fault;
import io.linekeeper.simulator.Frame;
import io.linekeeper.simulator.TransportFault;
import io.linekeeper.simulator.TrueTable.Version;
import io.linekeeper.simulator.sharpapi.SharpApi;
import io.linekeeper.simulator.sportradar.SportradarFault;
import io.linekeeper.simulator.unabated.UnabatedFault;
import java.util.LinkedHashMap;
import java.util.Map;

/** Tells the oracles of one feed what its provider did, and what it kept from the job. */
final class Witness {
  /** What was written unreadably can be held up for this long by a stall and the network. */
  private static final long LONGEST_TRANSIT_MS = 15_000;

  private final SimulatedFeed feed;
  private final Map<String, Oracle> oracles = new LinkedHashMap<>();
  private boolean faultStands;
  private boolean reordering;
  private boolean disguised;

  Witness(SimulatedFeed feed) {
    this.feed = feed;
  }

  void add(Promises promises) {
    if (promises.isKeyed()) {
      oracles.put(promises.channel, promises.oracle);
    }
  }

  /** Call it at the start, and whenever the feed has another provider. */
  void watchProvider(long nowMs) {
    oracles.values().forEach(oracle -> oracle.adoptProvider(nowMs));
    feed.provider().watch(this::onChange);
  }

  void onWithheld(Fault fault, Frame.Subject subject, long sentAtMs, long nowMs) {
    Oracle oracle = oracles.get(subject.channel());
    // Only Unabated's contract says to ignore a row with no id. Elsewhere that is a known loss.
    boolean known = fault == TransportFault.RENAMED_IDS && !subject.channel().equals("lines");
    disguised |= fault == TransportFault.RENAMED_UPDATES;
    if (oracle != null && !known) {
      oracle.onWithheld(causeOf(fault), subject.keys(), sentAtMs, nowMs);
    }
  }

  /** Whether any frame has been sent in a form that looks like a new type. */
  boolean hasDisguised() {
    return disguised;
  }

  void onTold(Frame.Subject subject) {
    Oracle oracle = oracles.get(subject.channel());
    if (oracle != null) {
      oracle.excuses.onUsableFrame();
    }
  }

  void onStalePage(long cachedAtMs, long askedAtMs, long nowMs) {
    oracles.values().forEach(oracle -> oracle.onStalePage(cachedAtMs, askedAtMs, nowMs));
  }

  /** Call it after each action of the provider's. */
  void afterAction(long nowMs) {
    reordering = false;
    if (feed.provider() instanceof SharpApi sharpApi) {
      for (String key : sharpApi.unreadableKeys()) {
        oracles.get("odds").excuses.onUnreadable(key, nowMs + LONGEST_TRANSIT_MS);
        hinder(nowMs);
      }
    }
  }

  /** A fault that only loses changes does not keep an audit from finding them. */
  void onFault(Fault fault, long nowMs) {
    reordering = fault == UnabatedFault.OUT_OF_ORDER || fault == SportradarFault.OLDER_VERSION;
    if (fault.kind() != Fault.Kind.SILENT && causeOf(fault) == Excuses.Cause.UNANNOUNCED) {
      // Any other may wait for its moment, or last, until the provider is calmed.
      faultStands = true;
      hinder(nowMs);
    }
  }

  void onCalm(long nowMs) {
    if (faultStands) {
      faultStands = false;
      hinder(nowMs);
    }
  }

  /** Until that time the job may be unable to audit. */
  void hinder(long untilMs) {
    oracles
        .values()
        .forEach(oracle -> oracle.excuses.hinder(faultStands ? Long.MAX_VALUE : untilMs));
  }

  /** A job that had no stream at the time scans when it has one again, and so needs no excuse. */
  private void onChange(String channel, Version version) {
    Oracle oracle = oracles.get(channel);
    if (oracle != null) {
      KeyHistory key = oracle.onChange(version.key(), version.row(), version.atMs());
      if (reordering) {
        oracle.excuses.lose(key, Excuses.Cause.REORDERED, key.last(), key.last(), version.atMs());
      } else if (feed.isUnannounced(channel, version.row()) && feed.provider().openStreams() > 0) {
        oracle.excuses.lose(key, Excuses.Cause.UNANNOUNCED, key.last(), key.last(), version.atMs());
      }
    }
  }

  private static Excuses.Cause causeOf(Fault fault) {
    if (fault == TransportFault.RENAMED_UPDATES || fault == TransportFault.RENAMED_IDS) {
      return Excuses.Cause.DISGUISED;
    }
    return fault == TransportFault.DEAD_STREAM
        ? Excuses.Cause.DEAD_STREAM
        : Excuses.Cause.UNANNOUNCED;
  }
}
