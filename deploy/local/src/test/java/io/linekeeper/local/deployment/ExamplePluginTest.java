package io.linekeeper.local.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The example provider is outside the build, so nothing else notices when it falls behind. */
class ExamplePluginTest {
  @Test
  void itHasAtMostTwoHundredLinesOfJava() throws IOException {
    List<String> lines = new ArrayList<>();
    for (Path source : ExamplePlugin.sources()) {
      lines.addAll(Files.readAllLines(source));
    }

    assertThat(lines).hasSizeBetween(1, 200).allMatch(line -> line.length() <= 100);
  }

  @Test
  void itsPomHasNoParentAndNeedsOnlyThisVersionOfTheApi() throws IOException {
    String pom = Files.readString(ExamplePlugin.HOME.resolve("pom.xml")).replaceAll("\\s", "");

    assertThat(pom)
        .doesNotContain("<parent>")
        .containsOnlyOnce("<dependency>")
        .contains(
            "<artifactId>linekeeper-provider-api</artifactId><version>"
                + ExamplePlugin.PROJECT_VERSION
                + "</version><scope>provided</scope>");
  }

  @Test
  void theEditorsSchemaTakesItsFeedAndAnyKeyOfAPlugin() throws IOException {
    assertThat(Shipped.configurationSchema().validate(Shipped.tree("examples/provider/feeds.yaml")))
        .isEmpty();
    assertThat(
            Shipped.configurationSchema()
                .validate(Shipped.YAML.readTree("feeds: {a: {provider: acme, region: eu}}")))
        .isEmpty();
  }
}
