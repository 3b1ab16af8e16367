package io.linekeeper.schema.format;

import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.schema.event.Event;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Fills every field by reflection, so that a field which its format forgets fails a round trip. */
final class RandomValues {
  private static final String[] TEXTS = {"", "a", "odds", "Dončić 🏀", "\0\n", "x".repeat(70_000)};

  private final Random random;

  RandomValues(long seed) {
    this.random = new Random(seed);
  }

  <T> T of(Class<T> type) throws ReflectiveOperationException {
    if (type.isEnum()) {
      return pick(type.getEnumConstants());
    }
    if (type.isSealed()) {
      return type.cast(of(pick(type.getPermittedSubclasses())));
    }
    if (type.isRecord()) {
      RecordComponent[] components = type.getRecordComponents();
      Object[] values = new Object[components.length];
      for (int i = 0; i < values.length; i++) {
        values[i] = value(components[i].getAnnotatedType());
      }
      Class<?>[] types =
          Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
      return type.getConstructor(types).newInstance(values);
    }
    T state = type.getConstructor().newInstance();
    Field[] fields =
        Arrays.stream(type.getFields())
            .filter(field -> !Modifier.isStatic(field.getModifiers()))
            .toArray(Field[]::new);
    Arrays.sort(fields, Comparator.comparing(Field::getName));
    for (Field field : fields) {
      Object value = value(field.getAnnotatedType());
      if (field.get(state) instanceof Collection<?> held) {
        Collection.class.getMethod("addAll", Collection.class).invoke(held, value);
      } else if (field.get(state) instanceof Map<?, ?> held) {
        Map.class.getMethod("putAll", Map.class).invoke(held, value);
      } else {
        field.set(state, value);
      }
    }
    return state;
  }

  private Object value(AnnotatedType annotated) throws ReflectiveOperationException {
    if (annotated.isAnnotationPresent(Nullable.class) && random.nextBoolean()) {
      return null;
    }
    if (annotated instanceof AnnotatedParameterizedType container) {
      return container(container);
    }
    Class<?> type = (Class<?>) annotated.getType();
    return switch (type.getSimpleName()) {
      case "long", "Long" ->
          pick(new Long[] {0L, Long.MIN_VALUE, random.nextLong(), random.nextLong()});
      case "int", "Integer" -> random.nextInt();
      case "boolean" -> random.nextBoolean();
      case "String" -> text();
      case "byte[]" -> Slice.of(text()).array();
      case "long[]" -> random.longs(random.nextInt(4)).toArray();
      case "Slice" -> Slice.of(text());
      default -> of(type);
    };
  }

  private Object container(AnnotatedParameterizedType type) throws ReflectiveOperationException {
    AnnotatedType[] parts = type.getAnnotatedActualTypeArguments();
    Map<Object, Object> entries = new LinkedHashMap<>();
    for (int left = random.nextInt(4); left > 0; left--) {
      Object value = value(parts[parts.length - 1]);
      entries.put(parts.length == 1 ? value : keyOf(value, parts[0]), value);
    }
    Object raw = ((ParameterizedType) type.getType()).getRawType();
    return raw == Map.class
        ? entries
        : raw == List.class
            ? new ArrayList<>(entries.keySet())
            : new LinkedHashSet<>(entries.keySet());
  }

  /** A shard keeps its scans and its unfit rows under a field of their own. */
  private Object keyOf(Object value, AnnotatedType type) throws ReflectiveOperationException {
    if (value instanceof Event.Begin scan) {
      return scan.scope();
    }
    return value instanceof Event.UnpublishableRow unpublishable
        ? unpublishable.key()
        : value(type);
  }

  /** Now and then longer than {@code writeUTF} could write. */
  private String text() {
    return TEXTS[random.nextInt(random.nextInt(20) == 0 ? TEXTS.length : TEXTS.length - 1)];
  }

  private <T> T pick(T[] choices) {
    return choices[random.nextInt(choices.length)];
  }
}
