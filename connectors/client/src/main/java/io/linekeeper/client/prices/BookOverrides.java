package io.linekeeper.client.prices;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A user's additions and corrections to the mappings' tables of books. It is immutable. */
public final class BookOverrides {
  /** Leaves the tables as they are. */
  public static final BookOverrides NONE = new BookOverrides(Map.of());

  private static final Pattern ID = Pattern.compile("([^:\\s]+):(\\S+)");
  private static final Pattern BOOK = Pattern.compile("(?:([^/\\s]+)/)?(\\w+)");

  private record Entry(@Nullable String slug, Book.Kind kind) {}

  /** By provider, and then by its id of the book. */
  private final Map<String, Map<String, Entry>> entries;

  private BookOverrides(Map<String, Map<String, Entry>> entries) {
    this.entries = entries;
  }

  /**
   * Reads entries such as {@code unabated:108} to {@code sporttrade/exchange}. One with only a
   * kind, such as {@code sharpapi:newbook} to {@code sportsbook}, keeps the slug.
   *
   * @throws IllegalArgumentException if an entry has another form, or its provider has no mapping
   */
  public static BookOverrides parse(Map<String, String> books) {
    Map<String, Map<String, Entry>> entries = new HashMap<>();
    List<String> kinds = Arrays.stream(Book.Kind.values()).map(Book.Kind::word).toList();
    books.forEach(
        (key, value) -> {
          Matcher id = ID.matcher(key);
          Matcher book = BOOK.matcher(value);
          if (!id.matches() || !book.matches() || !kinds.contains(book.group(2))) {
            throw new IllegalArgumentException(
                "Write the book %s=%s as PROVIDER:ID=KIND or PROVIDER:ID=SLUG/KIND, where KIND is one of %s."
                    .formatted(key, value, String.join(", ", kinds)));
          }
          if (PriceMappings.find(id.group(1)) == null) {
            throw new IllegalArgumentException(
                "The book %s names no provider with prices; those are %s."
                    .formatted(key, String.join(", ", PriceMappings.providers())));
          }
          Book.Kind kind = Book.Kind.valueOf(book.group(2).toUpperCase(Locale.ROOT));
          entries
              .computeIfAbsent(id.group(1), provider -> new HashMap<>())
              .put(id.group(2), new Entry(book.group(1), kind));
        });
    return new BookOverrides(entries);
  }

  Book apply(String provider, String id, Book listed) {
    Entry entry = entries.getOrDefault(provider, Map.of()).get(id);
    if (entry == null) {
      return listed;
    }
    String slug = entry.slug();
    return new Book(slug == null ? listed.slug() : slug, entry.kind());
  }
}
