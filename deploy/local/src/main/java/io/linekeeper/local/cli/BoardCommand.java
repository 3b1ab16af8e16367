package io.linekeeper.local.cli;

import io.linekeeper.client.prices.BookOverrides;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.kafka.TopicAdmin;
import io.linekeeper.job.kafka.Topics;
import io.linekeeper.local.Ports;
import io.linekeeper.local.board.Board;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "board",
    description = "Serves a read-only web page of statuses, moving rows and repairs.",
    footer = {"  linekeeper board feeds.yaml", "  linekeeper board feeds.yaml --port 0"})
final class BoardCommand extends Subcommand {
  static final int DEFAULT_PORT = 8080;

  @Mixin private ConfigArguments arguments;

  @Mixin private BookOption books;

  @Option(
      names = "--port",
      paramLabel = "N",
      converter = PortConverter.class,
      description = "The page's port on loopback; 0 takes a free one. Default: 8080.")
  private int port = DEFAULT_PORT;

  @Override
  public Integer call() throws Exception {
    BookOverrides overrides = books.overrides();
    JobConfig config = arguments.withBroker(arguments.load());
    Ports.require(port, "--port");
    // The board itself would wait for Kafka in silence.
    try (TopicAdmin admin = new TopicAdmin(config.kafka())) {
      admin.missing(new Topics(config.kafka()).specs(config.feeds()));
    }
    try (var board = Board.start(config, overrides, port)) {
      StopSignal stop = StopSignal.install();
      terminal().label("Board", board.url());
      stop.await();
    }
    return ExitCode.OK;
  }
}
