package io.linekeeper.connectors.source.connection;

import java.util.random.RandomGenerator;

/**
 * Remembers that a connection has outrun the job. It has a backoff of its own, because the provider
 * acknowledges each attempt that then overflows.
 */
final class Overloads {
  /** Overloads closer together than this are one chronic problem. */
  private static final long MEMORY_MS = 10 * 60_000;

  /** What to say of an overload, and when to connect again. */
  record Response(String detail, long retryAtMs) {}

  private final Backoff backoff;
  private long lastAtMs;

  Overloads(RandomGenerator random) {
    this.backoff = new Backoff(random);
  }

  Response add(String cause, long nowMs) {
    boolean chronic = lastAtMs != 0 && nowMs - lastAtMs < MEMORY_MS;
    if (!chronic) {
      backoff.reset();
    }
    lastAtMs = nowMs;
    String advice =
        chronic ? " This keeps happening: narrow the filters, or give the job more resources." : "";
    return new Response(cause + advice, nowMs + backoff.nextDelayMs());
  }
}
