package com.example.desk;

import io.linekeeper.client.Listener;
import io.linekeeper.client.prices.BestPrices;
import io.linekeeper.client.prices.Price;
import io.linekeeper.client.prices.TrustedPrices;
import java.util.List;
import java.util.Map;

/** Takes a broker's address and data topics, and prints the best price of each bet as it changes. */
public final class Desk {
  public static void main(String[] args) throws InterruptedException {
    var kafka = Map.of("bootstrap.servers", args[0]);
    var topics = List.of(args).subList(1, args.length);
    Listener<Price> desk =
        (before, after) -> {
          if (before != null) System.out.println("pull  " + before.feed() + " " + before.key());
          if (after != null) System.out.println("quote " + after.toJson());
        };
    try (var prices = TrustedPrices.open(kafka, topics, new BestPrices(desk))) {
      prices.awaitClosed();
    }
  }
}
