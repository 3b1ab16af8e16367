package io.linekeeper.local.cli;

import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.kafka.TopicAdmin;
import io.linekeeper.job.kafka.TopicException;
import io.linekeeper.job.kafka.Topics;
import io.linekeeper.local.LocalException;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "check",
    description = "Validates a configuration file.",
    footer = {"  linekeeper check feeds.yaml", "  linekeeper check feeds.yaml --online"})
final class CheckCommand extends Subcommand {
  @Mixin private ConfigArguments arguments;

  @Option(
      names = "--online",
      description =
          "Also read the secrets, and try Kafka and each key. It makes one REST request per feed"
              + " and opens no stream, so a running job is not disturbed.")
  private boolean online;

  @Override
  public Integer call() {
    JobConfig config = arguments.load();
    terminal().print(arguments.file() + " is valid.");
    for (Feed feed : config.feeds()) {
      terminal()
          .print(
              "  "
                  + feed.name()
                  + ": "
                  + String.join(", ", feed.topics().stream().map(TopicId::channel).toList()));
    }
    if (!online) {
      return ExitCode.OK;
    }
    config.feeds().forEach(Secrets::apiKey);
    Secrets.require(config.kafka());
    boolean passed = passes("Kafka", () -> tryKafka(config));
    for (Feed feed : config.feeds()) {
      passed &= passes(feed.name(), () -> KeyProbe.tryKey(feed));
    }
    return passed ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private static String tryKafka(JobConfig config) {
    if (config.kafka().bootstrapServers() == null) {
      return "not tried, since run starts its own broker.";
    }
    List<Topics.Spec> specs = new Topics(config.kafka()).specs(config.feeds());
    try (TopicAdmin admin = new TopicAdmin(config.kafka())) {
      List<Topics.Spec> toCreate = config.kafka().createTopics() ? admin.missing(specs) : List.of();
      // None of these may be created, so this only checks.
      admin.ensure(specs.stream().filter(spec -> !toCreate.contains(spec)).toList());
      return "%s answers. Topics: %d ready, %d for the job to create."
          .formatted(
              config.kafka().bootstrapServers(), specs.size() - toCreate.size(), toCreate.size());
    }
  }

  /** One failure does not hide the trials after it. */
  private boolean passes(String subject, Supplier<String> trial) {
    try {
      terminal().print(subject + ": " + trial.get());
      return true;
    } catch (LocalException | TopicException e) {
      terminal().warn(subject + ": " + e.getMessage());
      return false;
    }
  }
}
