package io.linekeeper.job.guard;

import io.linekeeper.connectors.api.DriftRules;
import io.linekeeper.connectors.api.RowRules;
import io.linekeeper.connectors.api.ScanRules;
import io.linekeeper.connectors.api.Version;
import io.linekeeper.connectors.api.json.Json;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A provider's rules, kept from failing the job. A rule that throws or gives null gets the most
 * cautious answer, and its failure waits for the guard to take it.
 */
final class GuardedRules implements RowRules, ScanRules, DriftRules {
  private static final Offer CLOSED = new Offer(false, 0);

  private final RowRules rules;
  private final ScanRules scanRules;
  private final DriftRules driftRules;
  private @Nullable String failure;

  GuardedRules(RowRules rules) {
    this.rules = rules;
    this.scanRules = ScanRules.of(rules);
    this.driftRules = DriftRules.of(rules);
  }

  /** The first failure since the last call, or null. */
  @Nullable String takeFailure() {
    String taken = failure;
    failure = null;
    return taken;
  }

  boolean hasFailed() {
    return failure != null;
  }

  @Override
  public Version version(Json row) {
    return ask(() -> rules.version(row), Version.NONE);
  }

  @Override
  public boolean hasOlderPart(Json held, Json other) {
    return ask(() -> rules.hasOlderPart(held, other), false);
  }

  @Override
  public boolean isStale(Json held, Json other) {
    return ask(() -> rules.isStale(held, other), false);
  }

  @Override
  public long madeAtMs(Json update) {
    return ask(() -> rules.madeAtMs(update), Version.ABSENT);
  }

  @Override
  public Json merge(Json held, Json update) {
    return ask(() -> rules.merge(held, update), held);
  }

  @Override
  public boolean isWhole(Json held, Json update) {
    return ask(() -> rules.isWhole(held, update), false);
  }

  @Override
  public boolean removalsAreFinal() {
    return ask(() -> rules.removalsAreFinal(), false);
  }

  @Override
  public boolean appendOnly() {
    return ask(() -> rules.appendOnly(), false);
  }

  @Override
  public Json visible(Json row) {
    return ask(() -> rules.visible(row), Json.MISSING);
  }

  @Override
  public Json reload(Json held, Json scanned) {
    return ask(() -> scanRules.reload(held, scanned), held);
  }

  @Override
  public Json supplement(Json held, Json scanned) {
    return ask(() -> scanRules.supplement(held, scanned), held);
  }

  @Override
  public boolean restates(Json held, Json scanned) {
    return ask(() -> scanRules.restates(held, scanned), false);
  }

  @Override
  public boolean areDifferentThings(Json one, Json other) {
    return ask(() -> scanRules.areDifferentThings(one, other), false);
  }

  @Override
  public boolean sweepable(Json row) {
    return ask(() -> scanRules.sweepable(row), false);
  }

  @Override
  public String part(Json row) {
    return ask(() -> scanRules.part(row), "");
  }

  @Override
  public int lack(Json row) {
    return ask(() -> scanRules.lack(row), 0);
  }

  @Override
  public boolean isStreamed(Json held, Json scanned) {
    return ask(() -> driftRules.isStreamed(held, scanned), false);
  }

  @Override
  public boolean showsFlow(Json update) {
    return ask(() -> driftRules.showsFlow(update), false);
  }

  @Override
  public @Nullable Offer offer(Json row) {
    return ask(() -> Optional.ofNullable(rules.offer(row)), Optional.of(CLOSED)).orElse(null);
  }

  /** The message may hold a secret, and the guard knows none to blank, so it is left out. */
  private <T> T ask(Supplier<T> rule, T cautious) {
    try {
      return Objects.requireNonNull(rule.get());
    } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
      if (failure == null) {
        failure =
            e.getClass().getName() + " at " + Arrays.stream(e.getStackTrace()).limit(3).toList();
      }
      return cautious;
    }
  }
}
