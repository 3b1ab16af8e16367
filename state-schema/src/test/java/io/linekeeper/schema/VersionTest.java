package io.linekeeper.schema;

import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.Version;
import io.linekeeper.connectors.api.Version.Order;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class VersionTest {

  @ParameterizedTest
  @CsvSource({
    "5,50,TIED",
    "6,50,NEWER",
    "5,51,NEWER",
    "6,51,NEWER",
    "4,50,OLDER",
    "5,49,OLDER",
    "4,49,OLDER",
    "6,49,CONFLICTING",
    "4,51,CONFLICTING",
    ",51,NEWER",
    "4,,OLDER",
    ",,TIED"
  })
  void onlyTheClocksThatBothHaveDecide(Long sequence, Long modifiedMs, Order order) {
    Version version =
        new Version(
            sequence == null ? Version.ABSENT : sequence,
            modifiedMs == null ? Version.ABSENT : modifiedMs);

    assertThat(version.comparedTo(new Version(5, 50))).isEqualTo(order);
  }

  @Property(seed = "1")
  void theOrderReadsTheSameFromBothSides(
      @ForAll("versions") Version a, @ForAll("versions") Version b) {
    Order mirrored =
        switch (a.comparedTo(b)) {
          case OLDER -> Order.NEWER;
          case NEWER -> Order.OLDER;
          case TIED -> Order.TIED;
          case CONFLICTING -> Order.CONFLICTING;
        };

    assertThat(b.comparedTo(a)).isEqualTo(mirrored);
  }

  @Property(seed = "2")
  void theHighestIsBehindNeitherAndForgetsNoClock(
      @ForAll("versions") Version a, @ForAll("versions") Version b) {
    Version highest = a.highest(b);

    assertThat(highest).isEqualTo(b.highest(a));
    assertThat(highest.comparedTo(a)).isIn(Order.TIED, Order.NEWER);
    assertThat(highest.sequence())
        .isIn(a.sequence(), b.sequence())
        .isGreaterThanOrEqualTo(a.sequence());
    assertThat(highest.modifiedMs())
        .isIn(a.modifiedMs(), b.modifiedMs())
        .isGreaterThanOrEqualTo(a.modifiedMs());
  }

  @Provide
  Arbitrary<Version> versions() {
    Arbitrary<Long> clock =
        Arbitraries.of(Version.ABSENT, Long.MIN_VALUE + 1, 0L, 1L, Long.MAX_VALUE);
    return clock.tuple2().map(both -> new Version(both.get1(), both.get2()));
  }
}
