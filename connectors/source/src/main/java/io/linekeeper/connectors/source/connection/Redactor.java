package io.linekeeper.connectors.source.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/** Makes text from a provider or an exception fit for a log line, a status or a reject. */
final class Redactor {
  private static final int MAX_LINE_CHARS = 600;
  private static final int MAX_SAMPLE_CHARS = 16 * 1024;

  /** Tokens change at each connect; older ones than these have long expired. */
  private static final int KEPT_SECRETS = 64;

  /** A part of a secret that is this long tells too much. */
  private static final int FRAGMENT_CHARS = 8;

  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]+");

  private final Set<String> secrets = new LinkedHashSet<>();

  void conceal(String secret) {
    for (String spelling : List.of(URLEncoder.encode(secret, UTF_8), secret)) {
      secrets.remove(spelling);
      if (!spelling.isEmpty() && secrets.add(spelling) && secrets.size() > KEPT_SECRETS) {
        secrets.remove(secrets.iterator().next());
      }
    }
  }

  String line(String text) {
    return CONTROL.matcher(cut(blank(cut(text, MAX_SAMPLE_CHARS)), MAX_LINE_CHARS)).replaceAll(" ");
  }

  /** Cut only after blanking, so that no secret is left half standing at the end. */
  String sample(Slice bytes) {
    return cut(blank(bytes.prefix(4 * MAX_SAMPLE_CHARS).toString()), MAX_SAMPLE_CHARS);
  }

  /** The cause of a failure. One that nobody foresaw also says where it was thrown. */
  String cause(Throwable failure) {
    if (failure instanceof UnreadableException || failure instanceof IOException) {
      return line(
          Objects.requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName()));
    }
    return line(failure + " at " + Arrays.stream(failure.getStackTrace()).limit(3).toList());
  }

  /**
   * Blanks parts of secrets too: a parser quotes one token of a key, and a cut leaves its start.
   */
  private String blank(String text) {
    Set<String> fragments = new HashSet<>();
    for (String secret : secrets) {
      int length = Math.min(secret.length(), FRAGMENT_CHARS);
      for (int at = 0; at + length <= secret.length(); at++) {
        fragments.add(secret.substring(at, at + length));
      }
    }
    BitSet hidden = new BitSet();
    for (int length : fragments.stream().mapToInt(String::length).distinct().toArray()) {
      for (int at = 0; at + length <= text.length(); at++) {
        if (fragments.contains(text.substring(at, at + length))) {
          hidden.set(at, at + length);
        }
      }
    }
    StringBuilder blanked = new StringBuilder();
    int from = 0;
    for (int at = hidden.nextSetBit(0); at >= 0; at = hidden.nextSetBit(from)) {
      blanked.append(text, from, at).append("***");
      from = hidden.nextClearBit(at);
    }
    return blanked.append(text, from, text.length()).toString();
  }

  private static String cut(String text, int maxChars) {
    return text.length() <= maxChars ? text : text.substring(0, maxChars) + "…";
  }
}
