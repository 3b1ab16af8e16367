package io.linekeeper.connectors.providers.unabated;

/** One league's lines of one market type: one REST page, and one scope. */
record OddsBoard(String league, MarketType type) {

  /** By names, so that stored rows keep their scope whatever the provider's ids are. */
  String scope() {
    return scope(league, type.word);
  }

  static String scope(String league, String marketType) {
    return league + "/" + marketType;
  }

  String[] path(String page) {
    return new String[] {"market", league, type.word, page};
  }
}
