package io.linekeeper.connectors.providers.unabated;

import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.json.UnreadableException;

/** An error reply, and whether it is Unabated's own. */
record Refusal(int status, Author author, String excerpt) {
  enum Author {
    UNABATED,
    PROXY,
    UNKNOWN
  }

  /** Unabated's errors are JSON, plain text or empty, and never a web page. */
  static Refusal of(Reply reply) {
    String excerpt;
    try {
      excerpt = reply.excerpt().strip();
    } catch (UnreadableException e) {
      excerpt = "";
    }
    Author author = excerpt.startsWith("{") ? Author.UNABATED : Author.UNKNOWN;
    if (excerpt.startsWith("<")
        || (author == Author.UNKNOWN && reply.header("Content-Type").contains("html"))) {
      author = Author.PROXY;
    }
    return new Refusal(reply.status(), author, excerpt);
  }

  /** Whether the status blames the key or the tier. */
  static boolean deniesAccess(int status) {
    return status == 401 || status == 403;
  }

  String describe() {
    return author == Author.PROXY
        ? "it got HTTP " + status + " and a web page, as from a proxy"
        : "it answered HTTP " + status + RestEnvelope.quote(excerpt);
  }
}
