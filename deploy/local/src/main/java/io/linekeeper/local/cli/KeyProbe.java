package io.linekeeper.local.cli;

import io.linekeeper.connectors.api.Assumptions;
import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.json.UnreadableException;
import io.linekeeper.connectors.source.transport.HttpTransport;
import io.linekeeper.connectors.source.transport.Transport;
import io.linekeeper.local.LocalException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Tries a feed's key with one REST request. No reply is quoted, since one may repeat the key. */
final class KeyProbe implements Transport.ReplyListener {
  private static final Duration PATIENCE = Duration.ofSeconds(8);
  private static final String ACCEPTED = "accepts the key.";
  private static final String CHECK_ADDRESS = " Check base-url, the network and any proxy.";

  private final CompletableFuture<String> outcome = new CompletableFuture<>();
  private final Feed feed;
  private final boolean hasKey;

  private KeyProbe(Feed feed) {
    this.feed = feed;
    this.hasKey = feed.settings().apiKey() != null;
  }

  /** Says that the key works, or throws the reason why that is not shown. */
  static String tryKey(Feed feed) {
    Request request = feed.keyCheck(Secrets.apiKey(feed), System.currentTimeMillis());
    if (request == null) {
      return "Its provider has no request to try.";
    }
    KeyProbe probe = new KeyProbe(feed);
    try (Transport transport = new HttpTransport()) {
      transport.call(request, PATIENCE, probe);
      String silent = "did not answer within " + PATIENCE.toSeconds() + " s." + CHECK_ADDRESS;
      String outcome =
          probe.outcome.completeOnTimeout(silent, PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
      if (!outcome.equals(ACCEPTED)) {
        throw new LocalException(request + " " + outcome);
      }
      return request + " " + (probe.hasKey ? ACCEPTED : "answers. The feed needs no key.");
    }
  }

  @Override
  public void onReply(Reply reply) {
    String unexpected = "answered HTTP " + reply.status() + ". Check base-url, or try again later.";
    if (!hasKey && reply.status() != 200) {
      outcome.complete(unexpected);
      return;
    }
    outcome.complete(
        switch (reply.status()) {
          case 200 -> judge(reply);
          case 401 -> "refused the key (HTTP 401). Check the secret that api-key refers to.";
          case 403 -> "refused the key (HTTP 403). Check the key, and that its plan has this feed.";
          case 429 -> "says that the key is over its limit (HTTP 429). Try again later.";
          default -> unexpected;
        });
  }

  private String judge(Reply reply) {
    try {
      return Assumptions.of(feed).answersKeyCheck(reply.salvagedJson())
          ? ACCEPTED
          : "answered with JSON, but not as " + feed.provider() + " does." + CHECK_ADDRESS;
    } catch (UnreadableException e) {
      return "answered with something other than JSON." + CHECK_ADDRESS;
    }
  }

  @Override
  public void onFailure(String cause) {
    outcome.complete("was not reached (" + cause + ")." + CHECK_ADDRESS);
  }
}
