package io.linekeeper.local.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.JsonSchema;
import io.linekeeper.simulator.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;

class TopicSchemasTest {
  private static final Path FORMAT_1 = Path.of("src/test/savepoints/format-1/run/topics.json.gz");

  @Test
  void everyRecordOfTheFirstReleaseStillFits() throws IOException {
    JsonNode dump;
    try (InputStream in = new GZIPInputStream(Files.newInputStream(FORMAT_1))) {
      dump = new ObjectMapper().readTree(in);
    }
    for (String name : List.of("envelope", "status", "repairs")) {
      JsonSchema schema = Shipped.topicSchema(name);
      String topic = name.equals("envelope") ? "[^.]+[.][^.]+[.][^.]+" : "[^.]+[.]" + name;
      assertThat(dump.valueStream())
          .filteredOn(
              record -> record.get("topic").asText().matches(topic) && record.hasNonNull("value"))
          .as(name)
          .isNotEmpty()
          .allSatisfy(
              record ->
                  assertThat(schema.validate(Json.parse(record.get("value").asText()))).isEmpty());
    }
  }

  @Test
  void aStatusHasEndOffsetsExactlyWhenItTrustsSomeRow() {
    for (String trust :
        List.of("'liveScopes':['a'],'freshSince':null", "'liveScopes':[],'freshSince':1")) {
      assertThat(statusFits("syncing", trust + ",'endOffsets':[3]")).isTrue();
      assertThat(statusFits("syncing", trust + ",'endOffsets':[]")).isFalse();
      assertThat(statusFits("down", trust + ",'endOffsets':[3]")).isFalse();
    }
    assertThat(statusFits("syncing", "'liveScopes':[],'freshSince':null,'endOffsets':[]")).isTrue();
    assertThat(statusFits("syncing", "'liveScopes':[],'freshSince':null,'endOffsets':[3]"))
        .isFalse();
  }

  @Test
  void aPriceInDoubtIsNotOfferable() {
    String price =
        "'key':'1','origin':'stream','receivedAt':1,'row':{},'doubt':'late-frame','offerable':";

    assertThat(fits("envelope", price + false)).isTrue();
    assertThat(fits("envelope", price + true)).isFalse();
  }

  @Test
  void aRequestToReconnectAndADiscardedUpdateFit() {
    assertThat(
            fits(
                "repairs",
                "'scope':'','id':'1','purpose':'reconnect','reasons':['drift'],'intactAt':null,'requestedAt':1"))
        .isTrue();
    assertThat(fits("rejects", "'reason':'discarded','detail':'','receivedAt':1,'input':''"))
        .isTrue();
  }

  private static boolean statusFits(String state, String fields) {
    return fits(
        "status",
        "'reason':'r','detail':'d','since':1,'asOf':1,'validUntil':2,'lastFrameAt':null,"
            + ("'staleBooks':[],'owner':'o','state':'" + state + "'," + fields));
  }

  private static boolean fits(String schema, String fields) {
    String value = "{'feed':'nba','channel':'lines'," + fields + "}";
    return Shipped.topicSchema(schema).validate(Json.parse(value.replace('\'', '"'))).isEmpty();
  }
}
