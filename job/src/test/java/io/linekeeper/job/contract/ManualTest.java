package io.linekeeper.job.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.Provider;
import io.linekeeper.job.config.Providers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the manual tied to the tests that it names. */
class ManualTest {
  private static final Path PROJECT = Path.of("..");
  private static final String PROVIDER_TESTS =
      "connectors/providers/src/test/java/io/linekeeper/connectors/providers/";
  private static final Pattern ROWS_UNDER_TEST =
      Pattern.compile("\\| Test \\|\\R[-|]+\\R((?:\\|.*\\R)+)");
  private static final Pattern METHOD = Pattern.compile("void (\\w+)\\(");
  private static final Pattern TEST_CLASS = Pattern.compile("`([A-Z]\\w*(?:Test|IT))`");

  static Stream<String> providers() {
    return Providers.load().stream().map(Provider::name);
  }

  @ParameterizedTest
  @MethodSource("providers")
  void everyRowOfABehaviourTableNamesATestThatExists(String provider) throws IOException {
    Set<String> tests = methodsIn("job/src/test/java/io/linekeeper/job/contract");
    tests.addAll(methodsIn(PROVIDER_TESTS + provider));
    Path page = PROJECT.resolve("docs/contributing/providers/" + provider + ".md");
    List<String> named =
        ROWS_UNDER_TEST
            .matcher(Files.readString(page))
            .results()
            .flatMap(table -> table.group(1).lines())
            .map(row -> row.replaceFirst(".*\\| `(\\w+)` \\|", "$1"))
            .toList();

    assertThat(named).isNotEmpty().filteredOn(name -> !tests.contains(name)).isEmpty();
  }

  @Test
  void everyTestClassThatAPageNamesExists() throws IOException {
    Set<String> named = new HashSet<>();
    for (Path page : filesIn("docs", ".md")) {
      TEST_CLASS
          .matcher(Files.readString(page))
          .results()
          .forEach(found -> named.add(found.group(1) + ".java"));
    }
    Set<String> sources = new HashSet<>();
    for (String folder : List.of("connectors", "deploy", "job", "state-schema")) {
      filesIn(folder, ".java").forEach(file -> sources.add(file.getFileName().toString()));
    }

    assertThat(named).isNotEmpty().filteredOn(name -> !sources.contains(name)).isEmpty();
  }

  private static Set<String> methodsIn(String folder) throws IOException {
    Set<String> names = new HashSet<>();
    for (Path file : filesIn(folder, ".java")) {
      METHOD.matcher(Files.readString(file)).results().forEach(found -> names.add(found.group(1)));
    }
    return names;
  }

  private static List<Path> filesIn(String folder, String suffix) throws IOException {
    try (Stream<Path> files = Files.walk(PROJECT.resolve(folder))) {
      return files.filter(file -> file.toString().endsWith(suffix)).toList();
    }
  }
}
