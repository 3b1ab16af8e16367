package io.linekeeper.job.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.linekeeper.connectors.api.Options;
import io.linekeeper.connectors.api.Provider;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The editors' schema knows the same keys, choices and filters as the loader. */
class ConfigSchemaTest {
  private static JsonNode schema;

  @BeforeAll
  static void read() throws IOException {
    schema = new ObjectMapper().readTree(new File("../deploy/examples/linekeeper.schema.json"));
  }

  @Test
  void atTheTop() {
    assertThatThrownBy(() -> ConfigFile.parse("zzzzzz: 1"))
        .hasMessageEndingWith("Use one of: " + String.join(", ", keys(schema)) + ".");
  }

  @Test
  void underKafka() {
    assertThat(keys(schema.at("/properties/kafka")))
        .containsExactlyInAnyOrderElementsOf(KafkaSection.KEYS);
  }

  @Test
  void inEachProvidersFeed() {
    assertThat(words(schema.at("/definitions/feed/properties/provider")))
        .containsExactlyInAnyOrderElementsOf(
            Providers.load().stream().map(Provider::name).toList());
    for (Provider provider : Providers.load()) {
      JsonNode feed = schema.at("/definitions/" + provider.name());
      Map<String, Set<String>> described = new TreeMap<>();
      keys(feed).forEach(key -> described.put(key, words(feed.get("properties").get(key))));
      described.remove("provider");

      assertThat(described).as(provider.name()).isEqualTo(askedFor(provider, feed));
    }
  }

  /** Each key that the provider asks for, with the words that it allows there. */
  private static Map<String, Set<String>> askedFor(Provider provider, JsonNode feed) {
    Map<String, Set<String>> asked = new TreeMap<>();
    // Sportradar's channels depend on the league, and its filters on both.
    Set<String> leagues = words(feed.at("/properties/league"));
    for (String league : leagues.isEmpty() ? Set.of("") : leagues) {
      String yaml = "{api-key: '${KEY}', leagues: nba, access-level: trial, league: '%s'}";
      Section section =
          new Section(
              Mapping.root("", YamlDocument.parse("", yaml.formatted(league).getBytes(UTF_8))));
      Object options =
          Proxy.newProxyInstance(
              Options.class.getClassLoader(),
              new Class<?>[] {Options.class},
              (proxy, method, arguments) -> {
                Set<String> allowed =
                    asked.computeIfAbsent((String) arguments[0], key -> new TreeSet<>());
                if (arguments.length > 1 && arguments[1] instanceof Collection<?> words) {
                  words.forEach(word -> allowed.add((String) word));
                }
                return method.getName().equals("choices")
                    ? arguments[1]
                    : method.invoke(section, arguments);
              });
      provider.configure("feed", (Options) options);
    }
    return asked;
  }

  private static Set<String> keys(JsonNode object) {
    Set<String> keys = new TreeSet<>();
    object.required("properties").fieldNames().forEachRemaining(keys::add);
    return keys;
  }

  /** The words of every enum in a property's schema. */
  private static Set<String> words(JsonNode property) {
    Set<String> words = new TreeSet<>();
    for (JsonNode list : property.findValues("enum")) {
      list.forEach(word -> words.add(word.asText()));
    }
    List<String> references = property.findValuesAsText("$ref");
    references.forEach(reference -> words.addAll(words(schema.at(reference.substring(1)))));
    return words;
  }
}
