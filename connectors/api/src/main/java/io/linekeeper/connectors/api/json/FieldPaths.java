package io.linekeeper.connectors.api.json;

import java.util.Arrays;
import java.util.function.IntPredicate;

/**
 * Tells the values of an object apart by a hash of their paths, as {@code market.live}. A path ends
 * at anything but an object with fields.
 */
public final class FieldPaths {
  private static final int ROOT = 1;

  private FieldPaths() {}

  /** The hash of each path of an object. */
  public static int[] hashes(Json object) {
    return hashes(object, ROOT);
  }

  /** The object with only the paths whose hashes pass the test. */
  public static Json only(Json object, IntPredicate wanted) {
    return only(object, ROOT, wanted);
  }

  private static int[] hashes(Json object, int parent) {
    Fields fields = object.objectIndex();
    int[] paths = new int[fields.count()];
    int used = 0;
    for (int field = 0; field < fields.count(); field++) {
      int path = hash(parent, fields, field);
      if (fields.hasFields(field)) {
        int[] nested = hashes(fields.value(field), path);
        paths = Arrays.copyOf(paths, paths.length + nested.length - 1);
        System.arraycopy(nested, 0, paths, used, nested.length);
        used += nested.length;
      } else {
        paths[used++] = path;
      }
    }
    return paths;
  }

  private static Json only(Json object, int parent, IntPredicate wanted) {
    Fields fields = object.objectIndex();
    Json kept = Json.EMPTY_OBJECT;
    for (int field = 0; field < fields.count(); field++) {
      int path = hash(parent, fields, field);
      if (wanted.test(path)) {
        kept = kept.with(fields.name(field), fields.value(field));
      } else if (fields.hasFields(field)) {
        Json nested = only(fields.value(field), path, wanted);
        kept = nested.equals(Json.EMPTY_OBJECT) ? kept : kept.with(fields.name(field), nested);
      }
    }
    return kept;
  }

  /** Mixed, so that the low bits depend on all of the path. */
  private static int hash(int parent, Fields fields, int field) {
    int hash = (parent ^ fields.nameHashCode(field)) * 0x9E3779B1;
    return hash ^ (hash >>> 15);
  }
}
