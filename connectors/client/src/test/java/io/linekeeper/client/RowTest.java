package io.linekeeper.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class RowTest {
  @Test
  void theEnvelopesFieldsAreNotTakenFromItsRowOrGame() {
    Row row =
        parse(
            "{'game':{'scope':'x','key':'b'},'row':{'offerable':true,'provenAt':9,'sportsbook':'s',"
                + "'legs':[{'sportsbook':'other'}]},'key':'a','receivedAt':3,'later':[1]}");

    assertThat(row.receivedAt()).isEqualTo(3);
    assertThat(row.book()).isEqualTo("s");
    assertThat(row.offerable()).isFalse();
    assertThat(row.provenAt()).isZero();
    assertThat(row.scope()).isNull();
    assertThat(row.expiresAt()).isEqualTo(Long.MAX_VALUE);
  }

  @Test
  void theJobsOwnRecordIsReadAlike() {
    String envelope =
        "{'key':'a','doubt':'d','expiresAt':5,'row':{'id':{},'sportsbook':'s','n':1}}";

    assertThat(Row.parse("p.f.c", "a", Reading.bytes(envelope), true))
        .usingRecursiveComparison()
        .isEqualTo(parse(envelope));
  }

  @Test
  void everyDigitIsKept() {
    String digits = "1." + "0123456789".repeat(200) + "0";

    assertThat(parse("{'key':'a','row':{'n':" + digits + "}}").row().get("n").decimalValue())
        .hasToString(digits);
  }

  @Test
  void aNumberThatNoDecimalCanHoldCostsOnlyItself() {
    Row row = parse("{'key':'a','row':{'odd':1e99999999999,'n':1.50}}");

    assertThat(row.row().get("odd").doubleValue()).isInfinite();
    assertThat(row.row().get("n").decimalValue()).hasToString("1.50");
  }

  @Test
  void anExpiryThatCannotBeReadHasPassed() {
    assertThat(parse("{'key':'a','expiresAt':'soon','row':{}}").expiresAt()).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "hello",
        "[]",
        "{'key':'a'}",
        "{'key':'a','row':null}",
        "{'key':'b','row':{}}",
        "{'row':{}}",
        "{'key':'a','row':{'price':",
        "{'key':'a','row':{}} {}",
        "{'key':'a','provenAt':99999999999999999999,'row':{}}"
      })
  void someoneElsesRecordIsNoRow(String value) {
    assertThat(parse(value)).isNull();
  }

  private static Row parse(String envelope) {
    return Row.parse("p.f.c", "a", envelope.replace('\'', '"').getBytes(UTF_8));
  }
}
