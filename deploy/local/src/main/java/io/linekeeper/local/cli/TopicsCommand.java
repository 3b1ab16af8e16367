package io.linekeeper.local.cli;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.job.config.ConfigFile;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.config.KafkaSettings;
import io.linekeeper.job.kafka.Topics;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "topics",
    description =
        "Lists the topics, their settings and the ACLs that the job needs. It contacts nothing.",
    footer = {
      "  linekeeper topics feeds.yaml",
      "  linekeeper topics feeds.yaml --json | jq '.topics[].name'"
    })
final class TopicsCommand extends Subcommand {
  @Parameters(paramLabel = "FILE", description = "The configuration file.")
  private Path file;

  @Option(names = "--json", description = "Print one JSON object, for provisioning tools.")
  private boolean json;

  /** Operations on every resource of a type whose name has the prefix, in kafka-acls' words. */
  private record Acl(String resourceType, String prefix, List<String> operations) {}

  @Override
  public Integer call() {
    JobConfig config = ConfigFile.load(file);
    List<Topics.Spec> specs = new Topics(config.kafka()).specs(config.feeds());
    short replicas = config.kafka().replicationFactor();
    if (json) {
      printJson(specs, replicas, acls(config.kafka()));
    } else {
      printText(specs, replicas, acls(config.kafka()));
    }
    return ExitCode.OK;
  }

  private static List<Acl> acls(KafkaSettings kafka) {
    List<String> onTopics =
        new ArrayList<>(List.of("Read", "Write", "Describe", "DescribeConfigs"));
    if (kafka.createTopics()) {
      onTopics.add("Create");
    }
    List<Acl> acls =
        new ArrayList<>(List.of(new Acl("Topic", kafka.topicPrefix() + ".", onTopics)));
    if (kafka.exactlyOnce()) {
      acls.add(
          new Acl(
              "TransactionalId",
              new Topics(kafka).transactionPrefix(),
              List.of("Write", "Describe")));
    }
    return acls;
  }

  private void printText(List<Topics.Spec> specs, short replicas, List<Acl> acls) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("TOPIC", "PARTITIONS", "REPLICAS", "SETTINGS"));
    for (Topics.Spec spec : specs) {
      rows.add(
          List.of(
              spec.name(),
              String.valueOf(spec.partitions()),
              replicas < 0 ? "default" : String.valueOf(replicas),
              new TreeMap<>(spec.settings())
                  .entrySet().stream().map(Object::toString).collect(Collectors.joining(" "))));
    }
    terminal().columns(rows);
    terminal().print("");
    rows.clear();
    rows.add(List.of("ACL RESOURCE", "PREFIXED", "OPERATIONS"));
    acls.forEach(
        acl ->
            rows.add(
                List.of(acl.resourceType(), acl.prefix(), String.join(", ", acl.operations()))));
    terminal().columns(rows);
  }

  private void printJson(List<Topics.Spec> specs, short replicas, List<Acl> acls) {
    Json all =
        Json.EMPTY_OBJECT
            .with("topics", Json.array(specs.stream().map(spec -> json(spec, replicas)).toList()))
            .with("acls", Json.array(acls.stream().map(TopicsCommand::json).toList()));
    terminal().print(all.toString());
  }

  private static Json json(Topics.Spec spec, short replicas) {
    Json settings = Json.EMPTY_OBJECT;
    for (Map.Entry<String, String> setting : new TreeMap<>(spec.settings()).entrySet()) {
      settings = settings.with(setting.getKey(), Json.of(setting.getValue()));
    }
    return Json.EMPTY_OBJECT
        .with("name", Json.of(spec.name()))
        .with("partitions", Json.of(spec.partitions()))
        .with("replicationFactor", replicas < 0 ? Json.NULL : Json.of(replicas))
        .with("settings", settings);
  }

  private static Json json(Acl acl) {
    return Json.EMPTY_OBJECT
        .with("resourceType", Json.of(acl.resourceType()))
        .with("prefix", Json.of(acl.prefix()))
        .with("operations", Json.array(acl.operations().stream().map(Json::of).toList()));
  }
}
