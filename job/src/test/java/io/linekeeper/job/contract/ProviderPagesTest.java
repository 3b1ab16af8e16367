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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the providers' pages in the manual tied to the tests that they name. */
class ProviderPagesTest {
  private static final Path PROJECT = Path.of("..");
  private static final Pattern ROWS_UNDER_TEST =
      Pattern.compile("\\| Test \\|\\R[-|]+\\R((?:\\|.*\\R)+)");
  private static final Pattern METHOD = Pattern.compile("void (\\w+)\\(");

  static Stream<String> providers() {
    return Providers.load().stream().map(Provider::name);
  }

  @ParameterizedTest
  @MethodSource("providers")
  void everyRowOfABehaviourTableNamesATestThatExists(String provider) throws IOException {
    Set<String> tests = methodsIn("job/src/test/java/io/linekeeper/job/contract");
    tests.addAll(methodsIn("connectors/src/test/java/io/linekeeper/connectors/" + provider));
    List<String> named =
        ROWS_UNDER_TEST
            .matcher(Files.readString(PROJECT.resolve("docs/providers/" + provider + ".md")))
            .results()
            .flatMap(table -> table.group(1).lines())
            .map(row -> row.replaceFirst(".*\\| `(\\w+)` \\|", "$1"))
            .toList();

    assertThat(named).isNotEmpty().filteredOn(name -> !tests.contains(name)).isEmpty();
  }

  private static Set<String> methodsIn(String folder) throws IOException {
    Set<String> names = new HashSet<>();
    try (Stream<Path> files = Files.list(PROJECT.resolve(folder))) {
      for (Path file : files.toList()) {
        METHOD
            .matcher(Files.readString(file))
            .results()
            .forEach(found -> names.add(found.group(1)));
      }
    }
    return names;
  }
}
