package io.linekeeper.local.board;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;

/** Puts labels together. */
final class Words {
  private Words() {}

  /** An identifier as words: {@code player_points} gives "Player points". */
  static String of(String identifier) {
    String words = identifier.replace('_', ' ');
    return words.isEmpty()
        ? words
        : words.substring(0, 1).toUpperCase(Locale.ROOT) + words.substring(1);
  }

  /** The parts that are not empty. */
  static String join(String separator, String... parts) {
    return Arrays.stream(parts).filter(p -> !p.isEmpty()).collect(Collectors.joining(separator));
  }
}
