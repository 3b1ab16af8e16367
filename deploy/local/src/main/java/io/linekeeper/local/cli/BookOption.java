package io.linekeeper.local.cli;

import io.linekeeper.client.prices.BookOverrides;
import io.linekeeper.client.prices.PriceMappings;
import io.linekeeper.local.LocalException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The option of the commands that say which price is best. */
final class BookOption {
  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Option(
      names = "--book",
      paramLabel = "PROVIDER:ID=[SLUG/]KIND",
      description = "Add or correct a book, as unabated:108=newbook/exchange. Can be repeated.")
  private Map<String, String> books = new LinkedHashMap<>();

  /** Loads the mappings, so that a plug-in's broken one gets a sentence. */
  static List<String> providersWithPrices() {
    try {
      return PriceMappings.providers();
    } catch (IllegalStateException e) {
      throw new LocalException(String.valueOf(e.getMessage()), e);
    }
  }

  BookOverrides overrides() {
    providersWithPrices();
    try {
      return BookOverrides.parse(books);
    } catch (IllegalArgumentException e) {
      throw new ParameterException(command.commandLine(), String.valueOf(e.getMessage()));
    }
  }
}
