package io.linekeeper.connectors.source.connection;

import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.json.Slice;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RedactorTest {
  private static final String SECRET = "sk/live+marker=";

  private final Redactor redactor = new Redactor();

  @BeforeEach
  void conceal() {
    redactor.conceal(SECRET);
  }

  @Test
  void aSecretIsBlankedAsItStandsAndAsAUrlSpellsIt() {
    assertThat(redactor.line(SECRET + " in ?key=sk%2Flive%2Bmarker%3D"))
        .isEqualTo("*** in ?key=***");
    assertThat(redactor.cause(new IllegalStateException("bad " + SECRET)))
        .contains("bad ***")
        .doesNotContain("marker");
  }

  @Test
  void aCutLeavesNoHalfOfASecret() {
    assertThat(redactor.line("x".repeat(590) + SECRET + "x".repeat(50))).doesNotContain("sk/");
    assertThat(redactor.sample(Slice.of("x".repeat(16 * 1024 - 8) + SECRET + "x".repeat(50))))
        .doesNotContain("sk/");
  }

  @Test
  void aSecretThatBeginsWithAnotherIsBlankedWhole() {
    redactor.conceal(SECRET + "and-more");

    assertThat(redactor.line(SECRET + "and-more")).isEqualTo("***");
  }

  @Test
  void aTellingPartOfASecretIsBlanked() {
    redactor.conceal("a3f9c27e41-77b0/d85e16c9aa");

    assertThat(redactor.line("token 'a3f9c27e41', not a3f9")).isEqualTo("token '***', not a3f9");
    assertThat(redactor.line("a3f9c27e41-77b0\\/d85e16c9aa")).isEqualTo("***\\***");
  }

  @Test
  void aShortSecretIsBlankedToo() {
    redactor.conceal("k3y");

    assertThat(redactor.line("k3y, k3y and k3")).isEqualTo("***, *** and k3");
  }

  @Test
  void aProvidersTextCannotStartALogLine() {
    assertThat(redactor.line("one\r\ntwo\u001b[2J")).isEqualTo("one two [2J");
  }
}
