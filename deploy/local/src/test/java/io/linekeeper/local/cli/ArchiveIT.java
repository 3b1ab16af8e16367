package io.linekeeper.local.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.linekeeper.local.deployment.ExamplePlugin;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive, unpacked far from the checkout into a path with a space. */
class ArchiveIT {
  @TempDir static Path folder;
  private static Path home;

  @BeforeAll
  static void unpack() throws Exception {
    String name = Outcome.of("--version").succeeds().strip().replace(' ', '-');
    Path archive = Path.of("target", name + ".tar.gz").toAbsolutePath();
    assumeTrue(Files.exists(archive), "-Dquick builds no archive");
    Path target = Files.createDirectory(folder.resolve("my tools"));
    execute(Map.of(), "tar", "-xzf", archive.toString(), "-C", target.toString()).succeeds();
    home = target.resolve(name);
  }

  @Test
  void theLauncherWorksThroughASymbolicLink() throws Exception {
    Path link =
        Files.createSymbolicLink(
            folder.resolve("lk"), folder.relativize(home.resolve("bin/linekeeper")));

    Outcome check =
        execute(
            Map.of(),
            link.toString(),
            "check",
            home.resolve("deploy/examples/production.yaml").toString());

    assertThat(check.succeeds()).contains("is valid");
    assertThat(home.resolve("linekeeper-job.jar")).isNotEmptyFile();
    assertThat(home.resolve("linekeeper-sql.jar")).isNotEmptyFile();
    assertThat(home.resolve("LICENSE")).isNotEmptyFile();
  }

  @Test
  void aMissingOrOldJavaIsNamed() throws Exception {
    Path old = Files.createDirectories(folder.resolve("old/bin")).resolve("java");
    Map<String, String> environment = Map.of("JAVA_HOME", folder.resolve("old").toString());
    String launcher = home.resolve("bin/linekeeper").toString();
    execute(environment, launcher, "--version").fails(1, "no working Java", "Java 17");

    Files.writeString(old, "#!/bin/sh\necho 'java version \"1.8.0_402\"' >&2\n");
    assertThat(old.toFile().setExecutable(true)).isTrue();
    execute(environment, launcher, "--version").fails(1, "is Java 8", "Java 17");
  }

  @Test
  void theLauncherLoadsThePluginsOfAFolder() throws Exception {
    ExamplePlugin.build(Files.createDirectory(folder.resolve("my plug-ins")));
    String launcher = home.resolve("bin/linekeeper").toString();
    String file = home.resolve("deploy/examples/provider/feeds.yaml").toString();

    assertThat(
            execute(Map.of("LINEKEEPER_PLUGINS", "my plug-ins"), launcher, "check", file)
                .succeeds())
        .contains("is valid", "games: scores");
    execute(Map.of(), launcher, "check", file)
        .fails(2, "\"scores\" is not a known provider", "LINEKEEPER_PLUGINS");
    execute(Map.of("LINEKEEPER_PLUGINS", "no such"), launcher, "--version")
        .fails(2, "LINEKEEPER_PLUGINS: 'no such' is not a folder");
  }

  private static Outcome execute(Map<String, String> environment, String... command)
      throws Exception {
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().putAll(environment);
    Process process = builder.start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Outcome(process.waitFor(), out, err);
  }
}
