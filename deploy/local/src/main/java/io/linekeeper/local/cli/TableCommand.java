package io.linekeeper.local.cli;

import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.JsonInput;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.api.json.UnreadableException;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.kafka.TopicException;
import io.linekeeper.job.kafka.TopicReader;
import io.linekeeper.job.kafka.Topics;
import io.linekeeper.schema.message.Status;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "table",
    description = "Prints a topic's current envelopes as JSON lines, in the order of their keys.",
    footer = {
      "  linekeeper table feeds.yaml nba-odds odds | jq .row.odds_american",
      "  linekeeper table feeds.yaml nba-plays events --follow"
    })
final class TableCommand extends Subcommand {
  private static final Duration POLL = Duration.ofMillis(200);

  @Mixin private ConfigArguments arguments;

  @Parameters(index = "1", paramLabel = "FEED", description = "A feed of the file.")
  private String feedName;

  @Parameters(index = "2", paramLabel = "CHANNEL", description = "One of the feed's channels.")
  private String channel;

  @Option(names = "--follow", description = "Then print each change. A removal has \"row\":null.")
  private boolean follow;

  @Override
  public Integer call() {
    JobConfig loaded = arguments.load();
    Feed feed = arguments.feed(loaded, feedName);
    TopicId topic = arguments.topic(feed, channel);
    JobConfig config = arguments.withBroker(loaded);
    String name = new Topics(config.kafka()).data(topic);
    try (TopicReader reader = new TopicReader(config.kafka(), List.of(name))) {
      warnUnlessLive(config, topic);
      if (feed.rules(topic.channel()).appendOnly()) {
        reader.readToEnd(record -> print(topic, record));
      } else {
        printCurrent(reader);
      }
      while (terminal().flush() && follow) {
        reader.poll(POLL).forEach(record -> print(topic, record));
      }
    }
    return ExitCode.OK;
  }

  private void printCurrent(TopicReader reader) {
    Map<String, byte[]> rows = new TreeMap<>();
    reader.readToEnd(record -> rows.compute(TopicReader.key(record), (key, old) -> record.value()));
    rows.forEach(this::print);
  }

  private void print(TopicId topic, ConsumerRecord<byte[], byte[]> record) {
    if (record.value() != null) {
      print(TopicReader.key(record), record.value());
      return;
    }
    Json removal =
        Json.EMPTY_OBJECT
            .with("feed", Json.of(topic.feed()))
            .with("channel", Json.of(topic.channel()))
            .with("key", Json.of(TopicReader.key(record)))
            .with("row", Json.NULL);
    terminal().buffer(removal.toString());
  }

  private void print(String key, byte[] envelope) {
    try {
      // A raw tab in JSON is white space, which would not be JSON once escaped.
      terminal().buffer(JsonInput.parse(Slice.of(envelope)).toString().replace('\t', ' '));
    } catch (UnreadableException e) {
      terminal().warn("Skipped the record with key '" + key + "', which is not JSON.");
    }
  }

  private void warnUnlessLive(JobConfig config, TopicId topic) {
    try {
      Status status = Statuses.read(config).at(topic, System.currentTimeMillis()).status();
      if (status.state() != Status.State.LIVE) {
        terminal()
            .warn(
                "%s is %s, so these rows may not be the provider's. %s"
                    .formatted(topic, status.state().word(), Statuses.why(status)));
      }
    } catch (TopicException e) {
      // A reader may lack access to the status topic.
      terminal().warn(topic + " has no status that can be read, so these rows may not be current.");
    }
  }
}
