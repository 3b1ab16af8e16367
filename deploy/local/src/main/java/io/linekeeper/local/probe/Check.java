package io.linekeeper.local.probe;

import java.util.Locale;

/** The assumptions that every provider shares. */
enum Check {
  CONNECT("The provider takes the key, opens the stream, and lets its load end."),
  PROTOCOL("The job never has to drop a stream for what the provider sent or failed to send."),
  HEARTBEAT("An open stream is never quiet for longer than its heartbeat allows."),
  READABLE("Every frame and row can be read, and has its key."),
  USABLE("Every frame that carries rows is of a known type and shape."),
  CLOCK("No streamed change is stamped more than 5 s ahead of this machine's clock."),
  RESUME("A stream that is resumed from a cursor sends again what was lost."),
  REST("Every REST scan succeeds."),
  REST_LAG("REST trails the stream by no more than rest-lag."),
  COMPLETE("The stream delivers every change that REST shows.");

  final String text;

  Check(String text) {
    this.text = text;
  }

  String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
