package io.linekeeper.local.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;

/** What a command printed and returned. */
public record Outcome(int code, String out, String err) {
  /** Runs a command that ends by itself, in this process. */
  public static Outcome of(Object... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] words = Arrays.stream(args).map(Object::toString).toArray(String[]::new);
    int code = Linekeeper.execute(new PrintWriter(out), new PrintWriter(err), words);
    return new Outcome(code, out.toString(), err.toString());
  }

  public String succeeds() {
    assertThat(code).as("%s%s", out, err).isZero();
    return out;
  }

  /** One line, so no stack trace. */
  void fails(int expectedCode, String... words) {
    assertThat(err).contains(words).hasLineCount(1);
    assertThat(code).as(err).isEqualTo(expectedCode);
  }
}
