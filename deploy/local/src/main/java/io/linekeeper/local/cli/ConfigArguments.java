package io.linekeeper.local.cli;

import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.job.config.ConfigFile;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.config.Spelling;
import io.linekeeper.local.LocalException;
import io.linekeeper.local.Ports;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The arguments that name a configuration and its broker. */
final class ConfigArguments {
  static final int DEFAULT_KAFKA_PORT = 9092;

  @Spec(Spec.Target.MIXEE)
  private CommandSpec spec;

  @Parameters(index = "0", paramLabel = "FILE", description = "The configuration file.")
  private Path file;

  @Option(
      names = "--kafka-port",
      paramLabel = "N",
      converter = PortConverter.class,
      description =
          "The port of the broker that run starts if FILE has no kafka.bootstrap-servers."
              + " Default: 9092.")
  private @Nullable Integer kafkaPort;

  Path file() {
    return file;
  }

  int kafkaPort() {
    return Objects.requireNonNullElse(kafkaPort, DEFAULT_KAFKA_PORT);
  }

  JobConfig load() {
    JobConfig config = ConfigFile.load(file);
    if (kafkaPort != null && config.kafka().bootstrapServers() != null) {
      throw misuse(file + " sets kafka.bootstrap-servers, so --kafka-port has no use. Drop one.");
    }
    return config;
  }

  /**
   * The configuration with a broker's address: its own, or that of a {@code run} on this machine.
   */
  JobConfig withBroker(JobConfig config) {
    Secrets.require(config.kafka());
    if (config.kafka().bootstrapServers() != null) {
      return config;
    }
    String address = Ports.HOST + ":" + kafkaPort();
    if (Ports.isFree(kafkaPort())) {
      throw new LocalException(
          "No broker listens on %s. Start linekeeper run with this file, or give the --kafka-port that it uses."
              .formatted(address));
    }
    return config.withKafka(config.kafka().withBootstrapServers(address));
  }

  Feed feed(JobConfig config, String name) {
    List<String> names = config.feeds().stream().map(Feed::name).toList();
    if (!names.contains(name)) {
      throw misuse(file + " has no feed '" + name + "'. " + Spelling.advice(name, names));
    }
    return config.feeds().get(names.indexOf(name));
  }

  TopicId topic(Feed feed, String channel) {
    List<String> channels = feed.topics().stream().map(TopicId::channel).toList();
    return feed.topics().stream()
        .filter(one -> one.channel().equalsIgnoreCase(channel))
        .findAny()
        .orElseThrow(
            () ->
                misuse(
                    feed.name()
                        + " has no channel '"
                        + channel
                        + "'. "
                        + Spelling.advice(channel, channels)));
  }

  private ParameterException misuse(String problem) {
    return new ParameterException(spec.commandLine(), problem);
  }
}
