package io.linekeeper.local.e2e;

import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.kafka.StatusSink;
import io.linekeeper.job.kafka.TopicAdmin;
import io.linekeeper.job.kafka.Topics;
import io.linekeeper.schema.format.FormatType;
import io.linekeeper.schema.format.StreamFormats;
import io.linekeeper.schema.message.Status;
import java.io.IOException;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Test;

@EndToEnd
class StatusSinkIT {
  private static final TopicId TOPIC = new TopicId("sharpapi", "odds");
  private static final long BURST = 50_000;

  @Test
  void theNewestStatusGoesOutWhenStatusesComeFasterThanTheBrokerAnswers(Scenario scenario)
      throws IOException {
    Feed feed = scenario.feed(Route.SHARPAPI_SSE);
    JobConfig config = scenario.config();
    List<Topics.Spec> topics = new Topics(config.kafka()).specs(config.feeds());
    try (TopicAdmin admin = new TopicAdmin(config.kafka())) {
      admin.ensure(topics);
    }
    scenario.watcher().watch(topics);

    var everySecond =
        new DataGeneratorSource<>(
            second -> second, Long.MAX_VALUE, RateLimiterStrategy.perSecond(1), Types.LONG);
    scenario.submit(
        config,
        null,
        env ->
            env.fromSource(everySecond, WatermarkStrategy.noWatermarks(), "Seconds")
                .flatMap(StatusSinkIT::oneBurst, new FormatType<>(StreamFormats.STATUS))
                .sinkTo(new StatusSink(config, "owner")));

    feed.mirror().awaitLiveAfter(BURST - 1);
  }

  private static void oneBurst(Long second, Collector<Status> out) {
    for (long asOf = 1; second == 0 && asOf <= BURST; asOf++) {
      out.collect(
          new Status(
              TOPIC,
              "sharpapi",
              Status.State.LIVE,
              null,
              null,
              1,
              asOf,
              asOf,
              0,
              List.of(),
              Status.Proof.NONE,
              Status.Counts.NONE));
    }
  }
}
