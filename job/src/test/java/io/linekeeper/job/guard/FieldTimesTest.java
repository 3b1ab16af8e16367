package io.linekeeper.job.guard;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.schema.state.HeldRow;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

final class FieldTimesTest {
  private static final long START_MS = 4_000_000_000_000L;
  private static final Json HELD =
      json("{'id':1,'price':110,'open':true,'market':{'live':false,'side':0},'größe':2}");

  private final HeldRow row = new HeldRow();

  FieldTimesTest() {
    row.touchedAt = START_MS;
  }

  @Test
  void onlyTheFieldsThatWereSetSinceThePagesTimeOverruleIt() {
    update(10, "{'id':1,'open':true}");
    update(20, "{'price':109,'id':1}");
    update(30, "{'id':1,'price':110}");

    assertThat(setSince(10)).isEqualTo(json("{'id':1,'price':110,'open':true}"));
    assertThat(setSince(11)).isEqualTo(json("{'id':1,'price':110}"));
    assertThat(row.fieldTimes).hasSize(4);
  }

  @Test
  void aPageFromBeforeTheLastWholeRowIsComparedWithNoField() {
    update(10, "{'price':110}");

    assertThat(setSince(0).isMissing()).isTrue();
    assertThat(setSince(1)).isEqualTo(json("{'price':110}"));
  }

  @Test
  void aNestedFieldHasItsOwnTimeUnlessItsObjectWasCleared() {
    update(10, "{'market':null}");
    update(20, "{'market':{'side':0}}");

    assertThat(setSince(10)).isEqualTo(json("{'market':{'live':false,'side':0}}"));
    assertThat(setSince(11)).isEqualTo(json("{'market':{'side':0}}"));
  }

  @Test
  void eachEntryOfAListHasItsOwnFields() {
    Json held = json("{'parts':[{'id':1,'open':true},null,{'id':2,'open':true}],'tags':[1]}");
    update(10, "{'parts':[{'id':1},null,{'id':2,'open':true}],'tags':[1]}");

    assertThat(FieldTimes.setSince(START_MS + 1, row, held, held))
        .isEqualTo(json("{'parts':[{'id':1},null,{'id':2,'open':true}],'tags':[1]}"));
  }

  @Test
  void aNameIsTheSameHoweverItIsSpelled() {
    update(10, "{'\\u0070rice':110,'gr\\u00f6\\u00dfe':2}");

    assertThat(setSince(1)).isEqualTo(json("{'price':110,'größe':2}"));
  }

  @Test
  void aFieldThatAnUpdateHasDroppedIsNotTakenFromThePage() {
    update(10, "{'link':null}");

    Json page = HELD.with("link", Json.of("old"));
    assertThat(FieldTimes.setSince(START_MS + 1, row, HELD, page)).isEqualTo(json("{'link':null}"));
  }

  @Test
  void namesWithoutEndTakeBoundedMemory() {
    for (int i = 1; i <= 50; i++) {
      String prefix = ",'name" + i + "-";
      update(
          i,
          IntStream.range(0, 1_000)
              .mapToObj(n -> prefix + n + "':0")
              .collect(joining("", "{'id':1", "}")));
      assertThat(row.fieldTimes.length).isLessThanOrEqualTo(16_384);
    }

    assertThat(setSince(1).isMissing()).isTrue();
  }

  private void update(long afterMs, String update) {
    row.fieldTimes = FieldTimes.after(row, json(update), START_MS + afterMs);
    row.touchedAt = START_MS + afterMs;
  }

  private Json setSince(long afterMs) {
    return FieldTimes.setSince(START_MS + afterMs, row, HELD, HELD);
  }

  private static Json json(String text) {
    return Json.trusted(Slice.of(text.replace('\'', '"')));
  }
}
