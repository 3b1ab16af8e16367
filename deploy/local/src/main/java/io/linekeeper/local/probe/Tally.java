package io.linekeeper.local.probe;

import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** The cases for and against one assumption, with the first example of each. */
final class Tally {
  private final String text;
  private long held;
  private long broken;
  private String heldExample = "";
  private String brokenExample = "";

  Tally(String text) {
    this.text = text;
  }

  void held(Supplier<String> example) {
    heldExample = held++ == 0 ? example.get() : heldExample;
  }

  void broken(long times, Supplier<String> example) {
    brokenExample = broken == 0 ? example.get() : brokenExample;
    broken += times;
  }

  void count(boolean holds, Supplier<String> example) {
    if (holds) {
      held(example);
    } else {
      broken(1, example);
    }
  }

  Report.Assumption grade(String name, UnaryOperator<String> quote) {
    if (broken > 0) {
      return new Report.Assumption(name, text, Report.BROKEN, broken, quote.apply(brokenExample));
    }
    return new Report.Assumption(
        name, text, held > 0 ? Report.HELD : Report.NOT_SEEN, held, quote.apply(heldExample));
  }
}
