package io.linekeeper.local.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ResourceBundle;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** Builds the example provider as a stranger would: with the packaged API, and nothing else. */
public final class ExamplePlugin {
  static final Path HOME = Shipped.path("examples/provider");
  public static final String PROJECT_VERSION =
      ResourceBundle.getBundle("io.linekeeper.local.cli.build").getString("version");

  private ExamplePlugin() {}

  /** Returns the jar, which is written into the folder. */
  public static Path build(Path folder) throws IOException {
    Path api =
        Shipped.path(
            "../connectors/api/target/linekeeper-provider-api-" + PROJECT_VERSION + ".jar");
    String classes = Files.createTempDirectory(folder, "classes").toString();
    List<String> javac =
        new ArrayList<>(
            List.of("--release", "17", "-Werror", "-cp", api.toString(), "-d", classes));
    sources().forEach(source -> javac.add(source.toString()));
    run("javac", javac);
    Path jar = folder.resolve("scores provider.jar");
    String resources = HOME.resolve("src/main/resources").toString();
    run("jar", List.of("-cf", jar.toString(), "-C", classes, ".", "-C", resources, "."));
    return jar;
  }

  static List<Path> sources() throws IOException {
    try (Stream<Path> files = Files.walk(HOME.resolve("src"))) {
      return files.filter(file -> file.toString().endsWith(".java")).toList();
    }
  }

  /** Runs one of the JDK's tools, which must succeed. */
  public static void run(String tool, List<String> arguments) {
    StringWriter said = new StringWriter();
    PrintWriter out = new PrintWriter(said, true);
    int code =
        ToolProvider.findFirst(tool).orElseThrow().run(out, out, arguments.toArray(String[]::new));
    assertThat(code).as("%s: %s", tool, said).isZero();
  }
}
