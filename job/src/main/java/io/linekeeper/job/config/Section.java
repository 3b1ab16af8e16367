package io.linekeeper.job.config;

import io.linekeeper.connectors.api.Options;
import io.linekeeper.connectors.api.Secret;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.flink.util.TimeUtils;
import org.jspecify.annotations.Nullable;

/** Reads typed values from a mapping, and remembers which keys were asked for. */
final class Section implements Options {
  /** Keeps sums of times and durations far from overflow. */
  private static final Duration MAX_DURATION = Duration.ofDays(3650);

  private final Mapping mapping;
  private final Set<String> asked = new HashSet<>();

  Section(Mapping mapping) {
    this.mapping = mapping;
  }

  /** Refuses the keys that nobody has asked for. */
  void finish() {
    mapping.allowOnly(asked);
  }

  @Override
  public @Nullable String text(String key) {
    asked.add(key);
    return mapping.text(key);
  }

  @Override
  public List<String> list(String key) {
    asked.add(key);
    return literals(mapping, key);
  }

  @Override
  public Map<String, List<String>> lists(String key) {
    asked.add(key);
    Mapping child = mapping.child(key);
    Map<String, List<String>> lists = new TreeMap<>();
    child.keys().forEach(name -> lists.put(name, literals(child, name)));
    return lists;
  }

  /** Zero is a value only where it is also the fallback. */
  @Override
  public Duration duration(String key, Duration fallback) {
    String text = text(key);
    if (text == null) {
      return fallback;
    }
    String shape = "Write a whole number and a unit, as in 500ms, 30s, 5min, 2h or 3d.";
    if (text.matches("[\\d.]+")) {
      throw refuse(key, "A number with no unit is ambiguous. " + shape);
    }
    Duration duration;
    try {
      duration = TimeUtils.parseDuration(text);
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw refuse(key, "It is not a duration. " + shape);
    }
    if (duration.compareTo(MAX_DURATION) > 0
        || (duration.compareTo(Duration.ofMillis(1)) < 0 && !duration.equals(fallback))) {
      throw refuse(key, "It is out of range. Write a duration from 1ms to 3650d.");
    }
    return duration;
  }

  @Override
  public long count(String key, long fallback) {
    return count(key, fallback, Long.MAX_VALUE);
  }

  long count(String key, long fallback, long max) {
    String text = text(key);
    if (text == null) {
      return fallback;
    }
    if (!text.matches("0*[1-9]\\d{0,17}")) {
      throw refuse(key, "It is not a whole number above zero. Write digits only, as in 1000.");
    }
    long count = Long.parseLong(text);
    if (count > max) {
      throw refuse(key, "It is too large. Write at most " + max + ".");
    }
    return count;
  }

  @Override
  public boolean flag(String key, boolean fallback) {
    String text = text(key);
    if (text == null) {
      return fallback;
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw refuse(key, "It is neither true nor false. Write one of the two.");
    };
  }

  @Override
  public String choice(String key, List<String> allowed, @Nullable String fallback) {
    String text = text(key);
    if (text != null) {
      return spelled(key, text, allowed);
    }
    if (fallback == null) {
      throw refuse(key, "It is missing. Set it to one of: " + String.join(", ", allowed) + ".");
    }
    return fallback;
  }

  @Override
  public List<String> choices(String key, List<String> allowed, List<String> fallback) {
    List<String> chosen = list(key).stream().map(word -> spelled(key, word, allowed)).toList();
    return chosen.isEmpty() ? fallback : allowed.stream().filter(chosen::contains).toList();
  }

  @Override
  public void allowNames(String key, Collection<String> allowed) {
    asked.add(key);
    mapping.child(key).allowOnly(allowed);
  }

  /** A misspelt key counts as absent, which may be why a value looks wrong. It is refused first. */
  @Override
  public ConfigException refuse(String key, String problem) {
    List<String> absent = asked.stream().filter(name -> !mapping.keys().contains(name)).toList();
    return mapping.keys().stream()
        .filter(name -> !asked.contains(name) && Spelling.isTypo(name, absent))
        .findFirst()
        .map(misspelt -> mapping.unknown(misspelt, absent))
        .orElseGet(() -> mapping.refuse(key, problem));
  }

  private String spelled(String key, String word, List<String> allowed) {
    for (String candidate : allowed) {
      if (candidate.equalsIgnoreCase(word)) {
        return candidate;
      }
    }
    throw refuse(
        key,
        word.contains(",")
            ? "A value holds a comma. Write a list in brackets, as in [a, b]."
            : Spelling.quote(word) + " is not a valid value. " + Spelling.advice(word, allowed));
  }

  /** Values that are used as written. A reference among them would be sent on as its own text. */
  static List<String> literals(Mapping mapping, String key) {
    List<String> values = mapping.list(key);
    if (values.stream().anyMatch(value -> Secret.REFERENCE.matcher(value).find())) {
      throw mapping.refuse(key, "A ${...} reference is not read here. Write the value itself.");
    }
    return values;
  }
}
