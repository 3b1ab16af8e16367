package io.linekeeper.local.probe;

import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.Scan;
import io.linekeeper.connectors.api.SessionContext;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A scan that the probe makes only to compare REST with the stream. It names its requests, so that
 * they can be told from those that a job would make.
 */
record ComparingScan(Scan real, Consumer<Request> onRequest) implements Scan {
  /** How the id of a request for such a scan begins. */
  static final String ID_PREFIX = "probe ";

  @Override
  public @Nullable Request next(SessionContext context) {
    Request request = real.next(context);
    if (request != null) {
      onRequest.accept(request);
    }
    return request;
  }

  @Override
  public long lagMs() {
    return real.lagMs();
  }

  @Override
  public void read(Reply reply, Output out) throws IOException {
    real.read(reply, out);
  }

  @Override
  public long retryAtMs(Reply refusal, long nowMs) {
    return real.retryAtMs(refusal, nowMs);
  }

  @Override
  public boolean isPartial() {
    return real.isPartial();
  }

  @Override
  public List<String> alsoProven() {
    return real.alsoProven();
  }

  @Override
  public void ended(boolean complete, SessionContext context) {
    real.ended(complete, context);
  }
}
