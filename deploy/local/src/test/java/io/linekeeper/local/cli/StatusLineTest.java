package io.linekeeper.local.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.job.config.ConfigFile;
import io.linekeeper.job.kafka.StatusRecord;
import io.linekeeper.job.kafka.Topics;
import io.linekeeper.schema.message.Status;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

class StatusLineTest {
  private static final String PARTLY_PROVEN =
      """
      'state':'syncing','reason':'connect','detail':'Loading.','endOffsets':[7],'freshSince':5,
      'liveScopes':['e'],'unprovenScopes':['a','b','c','d'],'auditedAt':3,
      'doubts':2,'discarded':14,'corrected':360""";

  private final Topics topics =
      new Topics(ConfigFile.parse("feeds: {nba: {provider: sharpapi, api-key: '${KEY}'}}").kafka());

  @Test
  void aLineNamesUnprovenScopesAndCountsWhatSpeaksAgainstTheStream() {
    assertThat(StatusCommand.line(topics, shown(PARTLY_PROVEN, 10).status(), 10))
        .last()
        .isEqualTo(
            "connect: Loading.  [4 of 5 scopes unproven: a, b, c, ...]  [2 in doubt]"
                + "  [14 discarded]  [360 corrected by audits]");
  }

  @Test
  void aHealthyTopicHasNothingToAdd() {
    assertThat(StatusCommand.line(topics, shown("'state':'live'", 10).status(), 10))
        .containsExactly("linekeeper.nba.odds", "live", "", "", "");
  }

  @Test
  void anExpiredStatusTrustsNoScopeAndKeepsItsCounts() {
    StatusRecord expired = shown(PARTLY_PROVEN, 11);

    assertThat(expired.status().proof()).isEqualTo(new Status.Proof(List.of(), List.of(), 0, 3));
    assertThat(expired.status().counts()).isEqualTo(new Status.Counts(2, 14, 360));
    assertThat(expired.endOffsets()).isEmpty();
  }

  private static StatusRecord shown(String fields, long nowMs) {
    String value = "{'feed':'nba','channel':'odds','validUntil':10," + fields + "}";
    Statuses statuses = new Statuses();
    statuses.add(
        new ConsumerRecord<>(
            "status", 0, 0, null, value.replace('\'', '"').getBytes(StandardCharsets.UTF_8)));
    return statuses.at(new TopicId("nba", "odds"), nowMs);
  }
}
