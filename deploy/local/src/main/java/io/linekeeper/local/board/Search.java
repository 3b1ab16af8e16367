package io.linekeeper.local.board;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The words of a search that are still to be found. Case, accents and punctuation do not count. */
record Search(List<String> words) {
  /** Each word is looked for in every line, while the consumer waits. */
  private static final int MAX_WORDS = 8;

  /** What people write between two teams. As a first word, "at" is the start of "Atlanta". */
  private static final Set<String> BETWEEN_TEAMS = Set.of("v", "vs", "versus", "at", "x");

  /** So "PJ" finds "P.J.", and "deaaron" finds "De'Aaron". */
  private static final Pattern IGNORED = Pattern.compile("[\\p{M}.'’]");

  private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}\\p{N}]+");

  /** Unicode does not write these as a plain letter and an accent. */
  private static final Map<String, String> PLAIN_LETTERS =
      Map.of("ø", "o", "ł", "l", "đ", "d", "ð", "d", "ı", "i", "ß", "ss", "æ", "ae", "œ", "oe");

  static Search of(String typed) {
    List<String> all = BETWEEN_WORDS.splitAsStream(plain(typed)).toList();
    return new Search(
        IntStream.range(0, all.size())
            .filter(i -> !all.get(i).isEmpty() && (i == 0 || !BETWEEN_TEAMS.contains(all.get(i))))
            .mapToObj(all::get)
            .limit(MAX_WORDS)
            .toList());
  }

  /** The form in which a text is searched. */
  static String plain(String text) {
    String letters = Normalizer.normalize(text, Normalizer.Form.NFKD).toLowerCase(Locale.ROOT);
    for (Map.Entry<String, String> letter : PLAIN_LETTERS.entrySet()) {
      letters = letters.replace(letter.getKey(), letter.getValue());
    }
    return BETWEEN_WORDS.matcher(IGNORED.matcher(letters).replaceAll("")).replaceAll(" ").strip();
  }

  /**
   * What is left once a game's plain names are searched. A league counts only from the start of a
   * word, since "nba" does not mean the WNBA.
   */
  Search beyond(String teams, String league) {
    return isEmpty()
        ? this
        : new Search(
            words.stream()
                .filter(word -> !teams.contains(word) && !(" " + league).contains(" " + word))
                .toList());
  }

  boolean isIn(String plainText) {
    for (String word : words) {
      if (!plainText.contains(word)) {
        return false;
      }
    }
    return true;
  }

  boolean isEmpty() {
    return words.isEmpty();
  }
}
