package io.linekeeper.local.consumer;

import static io.linekeeper.local.deployment.ExamplePlugin.PROJECT_VERSION;

import io.linekeeper.local.deployment.Program;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The example consumer, copied out of the tree and built by Maven against the client alone. */
record OutsideProject(Path folder) {
  private static final Path ROOT = Path.of("../..").toAbsolutePath().normalize();

  static OutsideProject build(Path scratch) throws Exception {
    Path example = ROOT.resolve("deploy/examples/consumer");
    Path folder = Files.createDirectory(scratch.resolve("outside"));
    Files.copy(example.resolve("pom.xml"), folder.resolve("pom.xml"));
    try (Stream<Path> sources = Files.walk(example.resolve("src"))) {
      for (Path source : sources.toList()) {
        Files.copy(source, folder.resolve(example.relativize(source)));
      }
    }
    Program.run(
        scratch,
        System.getProperty("linekeeper.maven"),
        "--offline",
        "--quiet",
        "--file=" + folder,
        "-Dmaven.repo.local=" + repository(scratch.resolve("repository")),
        // Where the libraries were fetched from is the outer build's business.
        "-Daether.enhancedLocalRepository.trackingFilename=none",
        "compile",
        "dependency:copy-dependencies");
    return new OutsideProject(folder);
  }

  List<String> libraries() throws IOException {
    try (Stream<Path> jars = Files.list(folder.resolve("target/dependency"))) {
      return jars.map(jar -> jar.getFileName().toString().replaceAll("-\\d.*", "")).toList();
    }
  }

  Program start(String brokers, List<String> topics) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-cp"));
    command.add(folder + "/target/classes" + File.pathSeparator + folder + "/target/dependency/*");
    command.addAll(List.of("com.example.desk.Desk", brokers));
    command.addAll(topics);
    return Program.start(folder, command.toArray(String[]::new));
  }

  /** The outer build's libraries, and of this project only the client and its parent pom. */
  private static Path repository(Path repository) throws IOException {
    Path outer = Path.of(System.getProperty("linekeeper.repository"));
    linkAllBut("io", outer, repository);
    linkAllBut("linekeeper", outer.resolve("io"), repository.resolve("io"));
    String jar = "connectors/client/target/linekeeper-client-" + PROJECT_VERSION + ".jar";
    install(repository, "pom.xml", "linekeeper", ".pom");
    install(repository, "connectors/client/pom.xml", "linekeeper-client", ".pom");
    install(repository, jar, "linekeeper-client", ".jar");
    return repository;
  }

  private static void linkAllBut(String name, Path from, Path to) throws IOException {
    Files.createDirectories(to);
    try (Stream<Path> entries = Files.list(from)) {
      for (Path entry : entries.filter(each -> !each.endsWith(name)).toList()) {
        Files.createSymbolicLink(to.resolve(entry.getFileName()), entry);
      }
    }
  }

  private static void install(Path repository, String file, String artifact, String ending)
      throws IOException {
    Path folder = repository.resolve("io/linekeeper/" + artifact + "/" + PROJECT_VERSION);
    Files.copy(
        ROOT.resolve(file),
        Files.createDirectories(folder).resolve(artifact + "-" + PROJECT_VERSION + ending));
  }
}
