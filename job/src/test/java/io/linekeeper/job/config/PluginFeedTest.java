package io.linekeeper.job.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.linekeeper.connectors.api.Connection;
import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.FeedSettings;
import io.linekeeper.connectors.api.Options;
import io.linekeeper.connectors.api.Provider;
import io.linekeeper.connectors.api.RowRules;
import io.linekeeper.connectors.api.Session;
import io.linekeeper.connectors.api.SessionContext;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The feed of a provider that is not ours, and takes no key. */
class PluginFeedTest {
  private static final Function<FeedSettings, Feed> SOUND =
      carrying(new Line("stream", List.of("scores")));

  @Test
  void aFeedNeedsNoKeyIfItsProviderTakesNone() {
    assertThat(read("{a: {provider: ACME}, b: {provider: acme}}", SOUND))
        .map(feed -> feed.settings().account())
        .containsExactly("a", "b");
  }

  @Test
  void aKeyForAProviderThatTakesNoneIsRefused() {
    assertThatThrownBy(() -> read("{a: {provider: acme, api-key: '${KEY}'}}", SOUND))
        .hasMessage("feeds.yaml, line 1: a.api-key: acme takes no key. Remove it.");
  }

  @Test
  void anUnknownProviderMayBeAPluginThatIsNotLoaded() {
    assertThatThrownBy(() -> read("{a: {provider: acmee}}", SOUND))
        .hasMessageContainingAll("Did you mean acme?", "LINEKEEPER_PLUGINS");
  }

  static Stream<Arguments> faults() {
    List<String> scores = List.of("scores");
    return Stream.of(
        fault(
            "failed (java.lang.NumberFormatException",
            given -> {
              throw new NumberFormatException("first\nsecond");
            }),
        fault(
            "does not fit the classes that are here",
            given -> {
              throw new NoSuchMethodError("Options.old()");
            }),
        fault("its feed is null", given -> null),
        fault("another name() or provider()", given -> new Made(given, "other", List.of(), "")),
        fault("no connection", carrying()),
        fault("no channel", carrying(new Line("stream", List.of()))),
        fault("a channel \"in.play\", which", carrying(new Line("stream", List.of("in.play")))),
        fault("a connection \"eu/1\", which", carrying(new Line("eu/1", scores))),
        fault(
            "two channels called Scores",
            carrying(new Line("a", scores), new Line("b", List.of("Scores")))),
        fault(
            "two connections called a",
            carrying(new Line("a", scores), new Line("a", List.of("odds")))),
        fault(
            "holds a java.lang.Object, which Flink cannot serialize",
            given -> new Made(given, "acme", List.of(new Line("a", scores)), new Object())));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void aProvidersFaultIsNamedInOneLine(String words, Function<FeedSettings, Feed> configure) {
    assertThatThrownBy(() -> read("{a: {provider: acme}}", configure))
        .isInstanceOf(ConfigException.class)
        .message()
        .contains("a.provider: The provider acme ", words)
        .hasLineCount(1);
  }

  private static Arguments fault(String words, Function<FeedSettings, Feed> configure) {
    return arguments(words, configure);
  }

  private static Function<FeedSettings, Feed> carrying(Line... lines) {
    return given -> new Made(given, "acme", List.of(lines), "");
  }

  private static List<Feed> read(String feeds, Function<FeedSettings, Feed> configure) {
    return FeedsSection.read(
        Mapping.root("feeds.yaml", YamlDocument.parse("feeds.yaml", feeds.getBytes(UTF_8))),
        List.of(new Acme(configure)));
  }

  private record Acme(Function<FeedSettings, Feed> make) implements Provider {
    @Override
    public String name() {
      return "acme";
    }

    @Override
    public Feed configure(String feedName, Options options) {
      Duration minute = Duration.ofMinutes(1);
      FeedSettings.Defaults defaults =
          new FeedSettings.Defaults(false, "http://127.0.0.1", minute, minute, 1, 1);
      return make.apply(FeedSettings.read(feedName, options, defaults));
    }
  }

  private record Made(
      FeedSettings settings, String provider, List<Connection> connections, Object held)
      implements Feed {
    @Override
    public RowRules rules(String channel) {
      return new RowRules() {};
    }

    @Override
    public long longestLagMs() {
      return 0;
    }
  }

  private record Line(String name, List<String> channels) implements Connection, Serializable {
    @Override
    public String fingerprint() {
      return "";
    }

    @Override
    public long longestQuietMs() {
      return 1_000;
    }

    @Override
    public Session start(SessionContext context) {
      throw new AssertionError("Reading a configuration starts no session.");
    }
  }
}
