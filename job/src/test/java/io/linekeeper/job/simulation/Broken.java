package io.linekeeper.job.simulation;

/** A promise that was not kept. */
final class Broken extends AssertionError {
  private static final long serialVersionUID = 1L;

  enum Promise {
    TRUE,
    HONEST,
    FORWARD,
    /** A scope whose pages fail keeps no other from being proven. */
    AVAILABLE,
    /** Once faults stop, every topic is live again and equals the provider's table. */
    RECOVERS
  }

  final Promise promise;

  Broken(Promise promise, String how) {
    super(promise + ": " + how);
    this.promise = promise;
  }
}
