package io.linekeeper.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** A REST reply whose body comes so slowly that it neither stalls nor ends for minutes. */
final class Trickle {
  private static final long DURATION_MS = 150_000;

  private final Peer peer;
  private final byte[] body;
  private final long startMs;
  private int sent;

  Trickle(Peer peer, Response response, long nowMs) {
    this.peer = peer;
    this.body = response.body().getBytes(UTF_8);
    this.startMs = nowMs;
    peer.startStream(response.status(), response.headers());
  }

  /** Sends what is due, and returns whether that was the last of it. */
  boolean advance(long nowMs) {
    sendUpTo((int) (body.length * Math.min(DURATION_MS, nowMs - startMs) / DURATION_MS));
    return sent == body.length;
  }

  void finish() {
    sendUpTo(body.length);
  }

  private void sendUpTo(int due) {
    if (due > sent) {
      peer.send(Arrays.copyOfRange(body, sent, due));
      sent = due;
      if (sent == body.length) {
        peer.endStream();
      }
    }
  }
}
