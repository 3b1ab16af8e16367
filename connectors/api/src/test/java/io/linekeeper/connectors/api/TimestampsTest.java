package io.linekeeper.connectors.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.json.Json;
import java.time.Instant;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimestampsTest {

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-11-03T01:12:10.731Z",
        "2026-11-03T01:12:10.731204Z",
        "2026-11-03T01:12:10.7319999",
        "2026-11-03T01:12:10.731204+00:00",
        "2026-11-02T20:12:10.731-05:00"
      })
  void everySpellingOfAnInstantIsOneMillisecond(String text) {
    assertThat(Timestamps.epochMs(Json.of(text)))
        .isEqualTo(Instant.parse("2026-11-03T01:12:10.731Z").toEpochMilli());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "Z",
        "soon",
        "0001-01-01T00:00:00",
        "0001-01-01T00:00:00+00:00",
        "2026-02-30T01:12:10Z",
        "2026-11-03T25:12:10Z",
        "2026-11-03T01:12:1xZ",
        "2026-11-03T01:12:10.1234567890Z"
      })
  void theYearOneAndWhatIsNoTimeAreAbsent(String text) {
    assertThat(Timestamps.epochMs(Json.of(text))).isEqualTo(Version.ABSENT);
  }

  @Test
  void theUsualSpellingReadsAsTheFormatterReadsIt() {
    Random random = new Random(1);
    for (int i = 0; i < 10_000; i++) {
      String local =
          Instant.ofEpochSecond(random.nextInt(), 1 + random.nextInt(999_999_999))
              .toString()
              .replace("Z", "");
      String cut = local.substring(0, 19 + random.nextInt(local.length() - 18));
      long expected = Timestamps.epochMs(Json.of(cut + "+00:00"));

      assertThat(expected).isNotEqualTo(Version.ABSENT);
      assertThat(Timestamps.epochMs(Json.of(cut))).as(cut).isEqualTo(expected);
      assertThat(Timestamps.epochMs(Json.of(cut + "Z"))).as(cut).isEqualTo(expected);
    }
  }
}
