package io.linekeeper.local.recording;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Puts a stand-in in the place of each secret. A secret keeps its stand-in and shares it with no
 * other, so a recording still shows which token went where, and can be played.
 */
public final class SecretMask {
  private static final String STAND_IN = "masked-";

  /** What stands for the API key. */
  public static final String KEY = STAND_IN + "key";

  /** A shorter secret, such as a simulator's key "any", is masked only as a word of its own. */
  private static final int SHORT_CHARS = 8;

  /** An error page may quote part of the key. Shorter parts also occur in rows, by chance. */
  private static final int FRAGMENT_CHARS = 12;

  private static final Pattern NAMED_CREDENTIAL =
      Pattern.compile(
          "(?i)(?:token|session_?id|api[_-]?key|secret|\\bsig|signature|password|credential)"
              + "(?:=|\"\\s*:\\s*\")([^\"&\\s\\\\<>']{8,4096})");
  private static final Pattern CREDENTIAL_HEADER =
      Pattern.compile("(?i).*(authorization|cookie|token|secret|session-?id)");
  private static final Pattern JSON_ESCAPE = Pattern.compile("\\\\u00([2-7][0-9a-fA-F])");
  private static final Pattern PERCENT_ESCAPE = Pattern.compile("%([2-7][0-9a-fA-F])");

  private record Secret(int length, Pattern spellings, String standIn) {}

  /** The longest first, since one may hold another. */
  private final List<Secret> secrets = new ArrayList<>();

  private final String apiKey;

  public SecretMask(String apiKey) {
    this.apiKey = apiKey.equals(KEY) ? "" : apiKey;
    add(apiKey, KEY);
  }

  /** Of a signed URL only the long parts are masked, so that it stays a URL. */
  public void conceal(String secret) {
    List<String> parts =
        Stream.of(secret.replaceFirst("^\\w+://[^/]*", "").split("[/?&=]"))
            .filter(part -> part.length() >= FRAGMENT_CHARS)
            .toList();
    for (String part : secret.contains("://") && !parts.isEmpty() ? parts : List.of(secret)) {
      add(unescape(part, PERCENT_ESCAPE), STAND_IN + secrets.size());
    }
  }

  /**
   * Conceals what the text itself calls a credential. A session conceals only what it accepts, and
   * a reply that it refuses may hold a good token all the same.
   */
  public void concealNamedIn(String text) {
    NAMED_CREDENTIAL
        .matcher(unescape(text.replace("\\/", "/"), JSON_ESCAPE))
        .results()
        .forEach(found -> conceal(found.group(1)));
  }

  public String apply(String text) {
    String masked = text;
    for (Secret secret : secrets) {
      masked = secret.spellings().matcher(masked).replaceAll(secret.standIn());
    }
    for (int from = 0; from + FRAGMENT_CHARS <= apiKey.length(); from++) {
      if (masked.contains(apiKey.substring(from, from + FRAGMENT_CHARS))) {
        int to = apiKey.length();
        while (!masked.contains(apiKey.substring(from, to))) {
          to--;
        }
        masked = masked.replace(apiKey.substring(from, to), KEY);
        from--;
      }
    }
    return masked;
  }

  /** A copy of the line with every text masked. */
  ObjectNode apply(Line line) {
    ObjectNode masked = line.json().deepCopy();
    for (String field : List.of("url", "body", "id", "event", "reason")) {
      if (masked.has(field)) {
        masked.put(field, apply(line.text(field)));
      }
    }
    line.headers()
        .forEach(
            (name, value) ->
                masked
                    .withObjectProperty("headers")
                    .put(
                        name, CREDENTIAL_HEADER.matcher(name).matches() ? "masked" : apply(value)));
    return masked;
  }

  private void add(String secret, String standIn) {
    if (secret.isEmpty()
        || secret.startsWith(STAND_IN)
        || secrets.stream().anyMatch(known -> known.spellings().matcher(secret).matches())) {
      return;
    }
    String spellings =
        secret.codePoints().mapToObj(SecretMask::spellings).collect(Collectors.joining());
    String word = secret.length() < SHORT_CHARS ? "(?<!\\w)" + spellings + "(?!\\w)" : spellings;
    secrets.add(new Secret(secret.length(), Pattern.compile(word), standIn));
    secrets.sort(Comparator.comparingInt(Secret::length).reversed());
  }

  /** The character as it is, as a URL escapes it, and as JSON does. */
  private static String spellings(int character) {
    String plain = Character.toString(character);
    if (character < 128 && Character.isLetterOrDigit(character)) {
      return plain;
    }
    String percent = HexFormat.of().withPrefix("%(?:25)?").formatHex(plain.getBytes(UTF_8));
    return "(?i:%s|\\\\u%04x|\\\\?%s%s)"
        .formatted(percent, character, Pattern.quote(plain), character == ' ' ? "|\\+" : "");
  }

  private static String unescape(String text, Pattern escape) {
    return escape
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(Character.toString(Integer.parseInt(found.group(1), 16))));
  }
}
