package io.linekeeper.client.prices;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** The manual's plug-in, which the tests' services file names. */
public final class AcmePrices implements PriceMapping {
  @Override
  public String provider() {
    return "acme";
  }

  @Override
  public String priceChannel() {
    return "odds";
  }

  @Override
  public Fixture fixture(MappingInput in) {
    JsonNode row = in.json();
    return new Fixture(
        "nba",
        Values.id(row.path("match")),
        Values.epochMs(row.path("start")),
        Values.text(row.path("away")),
        Values.text(row.path("home")),
        Fixture.Identity.ID);
  }

  @Override
  public List<PriceBuilder> prices(MappingInput in) {
    return List.of(
        new PriceBuilder(in.book("acme", new Book("acme", Book.Kind.SPORTSBOOK)))
            .market("moneyline", "score")
            .period("game")
            .side(in.json().path("side").asText())
            .decimal(Values.number(in.json().path("odds")))
            .offerableAs(in.row()));
  }
}
