package io.linekeeper.connectors.providers;

import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;

/** Stands in for the engine: it reports each call, remembers nothing and has requests to spare. */
public final class Recorder {
  private Recorder() {}

  public static <T> T of(
      Class<T> type, LongSupplier nowMs, BiConsumer<String, List<Object>> onCall) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, args) -> {
              onCall.accept(method.getName(), args == null ? List.of() : Arrays.asList(args));
              return switch (method.getName()) {
                case "nowMs" -> nowMs.getAsLong();
                case "affordable", "spare" -> 1_000_000_000L;
                case "apiKey" -> "test-key";
                case "memo" -> "";
                case "topicScopes" -> Map.of();
                case "isOpen", "mustReload" -> false;
                default ->
                    method.getReturnType().isInterface()
                        ? of(method.getReturnType(), nowMs, onCall)
                        : null;
              };
            }));
  }
}
