package io.linekeeper.client.prices;

import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The mappings on the class path. Each method throws an {@link IllegalStateException} if one cannot
 * be loaded, or if two are for the same provider.
 */
public final class PriceMappings {
  private static @Nullable Map<String, PriceMapping> loaded;

  private PriceMappings() {}

  /** Returns a provider's mapping, or null if it has none. */
  public static @Nullable PriceMapping find(String provider) {
    return all().get(provider);
  }

  /** Returns the providers that have a mapping, in alphabetical order. */
  public static List<String> providers() {
    return List.copyOf(all().keySet());
  }

  /** Returns whether prices are made from a provider's channel, so that it is worth following. */
  public static boolean use(String provider, String channel) {
    PriceMapping mapping = find(provider);
    return mapping != null
        && (mapping.priceChannel().equals(channel)
            || mapping.lookupChannels().containsKey(channel));
  }

  static synchronized Map<String, PriceMapping> all() {
    if (loaded == null) {
      loaded =
          byProvider(ServiceLoader.load(PriceMapping.class, PriceMapping.class.getClassLoader()));
    }
    return loaded;
  }

  static Map<String, PriceMapping> byProvider(Iterable<PriceMapping> mappings) {
    Map<String, PriceMapping> found = new TreeMap<>();
    try {
      for (PriceMapping mapping : mappings) {
        PriceMapping other = found.put(mapping.provider(), mapping);
        if (other != null) {
          throw new IllegalStateException(
              "Both %s and %s map the prices of %s. Remove one's jar."
                  .formatted(
                      other.getClass().getName(),
                      mapping.getClass().getName(),
                      mapping.provider()));
        }
      }
    } catch (ServiceConfigurationError | LinkageError e) {
      throw new IllegalStateException(
          "A price mapping cannot be loaded (" + e.getMessage() + "). Mend or remove its jar.", e);
    }
    return found;
  }
}
