package io.linekeeper.job.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.linekeeper.connectors.api.Provider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plug-ins as real jars, whose classes are on no other class path. */
class ProvidersTest {
  private static final String SOURCE =
      """
      import io.linekeeper.connectors.api.*;
      public class P {
        public static class Good implements Provider {
          public String name() { return "good"; }
          public Feed configure(String feed, Options options) { return null; }
        }
        public static class Library extends Good {}
        public static class LacksItsParent extends Library {}
        public static class LacksALibrary extends Good { Object library = new Library(); }
        public static class Newer extends Good {}
        public static class Garbled extends Good {}
        public static class Throws extends Good {
          public Throws() { throw new IllegalStateException("no licence\\nsecond line"); }
        }
        public static class ThrowsAtLoad extends Good { static int port = Integer.parseInt("x"); }
        public static class NeedsArguments extends Good { public NeedsArguments(int port) {} }
        static class Hidden extends Good { public Hidden() {} }
        public static class Stranger {}
        public static class Taken extends Good { public String name() { return "SharpAPI"; } }
        public static class Spaced extends Good { public String name() { return "my feed"; } }
        public static class Nameless extends Good { public String name() { return null; } }
      }
      """;

  @TempDir static Path classes;
  @TempDir Path folder;

  @BeforeAll
  static void compile() throws Exception {
    Path api = Path.of(Provider.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Path source = Files.writeString(classes.resolve("P.java"), SOURCE);
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    assertThat(javac.run(System.out, System.err, "-cp", api.toString(), source.toString()))
        .isZero();

    byte[] newer = Files.readAllBytes(classes.resolve("P$Newer.class"));
    // The low byte of the class file's major version.
    newer[7] = 120;
    Files.write(classes.resolve("P$Newer.class"), newer);
    Files.writeString(classes.resolve("P$Garbled.class"), "not a class");
  }

  @Test
  void aPluginJoinsOurOwnProviders() throws IOException {
    writeJar("acme.jar", "P$Good");
    Files.writeString(folder.resolve("README.txt"), "Only jars count.");

    assertThat(load()).map(Provider::name).contains("sharpapi").endsWith("good");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Absent         | is missing, or is not a public Provider
          Stranger       | is missing, or is not a public Provider
          NeedsArguments | is missing, or is not a public Provider
          Hidden         | is missing, or is not a public Provider
          LacksItsParent | needs the class P$Library, which is missing; add the jar
          LacksALibrary  | needs the class P$Library, which is missing; add the jar
          Newer          | was built for a newer Java
          Garbled        | does not fit the classes that are here (java.lang.ClassFormatError
          Throws         | failed (java.lang.IllegalStateException: no licence); mend
          ThrowsAtLoad   | failed (java.lang.NumberFormatException
          Taken          | takes the name SharpAPI, which io.linekeeper.
          Spaced         | has an unusable name(); use up to 64 letters
          Nameless       | has an unusable name(); use up to 64 letters
          """)
  void aPluginThatCannotBeUsedIsNamedWithItsJar(String name, String problem) throws IOException {
    writeJar("acme 1+1.jar", "P$" + name);

    assertRefused("acme 1+1.jar: The provider P$" + name + " " + problem);
  }

  @Test
  void twoReleasesOfOnePluginAreRefused() throws IOException {
    writeJar("acme-1.jar", "P$Good");
    writeJar("acme-2.jar", "P$Good");

    assertRefused("acme-1.jar, acme-2.jar: The provider P$Good is in more than one jar");
  }

  @Test
  void aServicesFileThatListsNoClassNamesIsNamed() throws IOException {
    writeJar("acme.jar", "P$Good, P$Taken");

    assertRefused("acme.jar!/META-INF/services/");
  }

  @Test
  void aDamagedJarIsNamed() throws IOException {
    Path jar = Files.writeString(folder.resolve("acme.jar"), "<html>404</html>");

    assertRefused(jar + ": This plug-in cannot be read as a jar");
  }

  @Test
  void aMissingFolderIsNamedAndAnEmptyVariableMeansNone() {
    assertThatThrownBy(() -> PluginFolder.jars(folder.resolve("gone").toString()))
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll("LINEKEEPER_PLUGINS", "gone' is not a folder");
    assertThat(PluginFolder.jars("")).isEmpty();
  }

  private void assertRefused(String words) {
    assertThatThrownBy(this::load)
        .isInstanceOf(ConfigException.class)
        .hasNoCause()
        .message()
        .contains(words)
        .hasLineCount(1);
  }

  private List<Provider> load() {
    return Providers.load(PluginFolder.jars(folder.toString()), getClass().getClassLoader());
  }

  /** The jar lists one provider, and holds its class, if there is one, and {@code Good}. */
  private void writeJar(String name, String listed) throws IOException {
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(folder.resolve(name)))) {
      jar.putNextEntry(new JarEntry("META-INF/services/" + Provider.class.getName()));
      jar.write((listed + " # A comment.\n").getBytes(UTF_8));
      for (String type : Stream.of("P$Good", listed).distinct().toList()) {
        if (Files.exists(classes.resolve(type + ".class"))) {
          jar.putNextEntry(new JarEntry(type + ".class"));
          Files.copy(classes.resolve(type + ".class"), jar);
        }
      }
    }
  }
}
