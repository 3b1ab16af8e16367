package io.linekeeper.local.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.configuration.Configuration;

/** The files under {@code deploy/}, and the topics' schemas. */
public final class Shipped {
  static final YAMLMapper YAML = new YAMLMapper();

  private static final JsonSchemaFactory SCHEMAS =
      JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7);

  private Shipped() {}

  public static Path path(String name) {
    return Path.of("..", name).toAbsolutePath().normalize();
  }

  /** JSON is YAML. */
  static JsonNode tree(String name) {
    try {
      return YAML.readTree(path(name).toFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<JsonNode> rules(String name) {
    return tree("monitoring/" + name).findValues("rules").stream()
        .flatMap(JsonNode::valueStream)
        .toList();
  }

  static JsonSchema configurationSchema() {
    return SCHEMAS.getSchema(tree("examples/linekeeper.schema.json"));
  }

  static JsonSchema topicSchema(String name) {
    return SCHEMAS.getSchema(
        Shipped.class.getResourceAsStream("/io/linekeeper/schema/json/" + name + ".schema.json"));
  }

  static JsonNode composeEnvironment() {
    return tree("compose/compose.yaml").requiredAt("/x-flink/environment");
  }

  /** Split at the first colon of each line, as Flink's image does it. */
  static Configuration composeFlinkOptions() {
    Configuration options = new Configuration();
    composeEnvironment()
        .required("FLINK_PROPERTIES")
        .asText()
        .lines()
        .map(line -> line.split(":", 2))
        .forEach(option -> options.setString(option[0], option[1].strip()));
    return options;
  }

  /** Replaces text that must be there, so that a test cannot quietly keep a shipped address. */
  public static String replace(String text, String target, String replacement) {
    assertThat(text).contains(target);
    return text.replace(target, replacement);
  }
}
