package io.linekeeper.job.rig;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.schema.message.Status;

/** Which rows a status trusts, before its expiry and with all its rows read. */
public final class ConsumersRule {
  private ConsumersRule() {}

  public static boolean trusts(Status status, Json envelope) {
    return trusts(status, envelope.get("scope").textOr(""), envelope.get("provenAt").longOr(0));
  }

  public static boolean trusts(Status status, String scope, long provenAt) {
    return status.state() == Status.State.LIVE
        || status.proof().liveScopes().contains(scope)
        || (status.proof().freshSince() != 0 && provenAt >= status.proof().freshSince());
  }
}
