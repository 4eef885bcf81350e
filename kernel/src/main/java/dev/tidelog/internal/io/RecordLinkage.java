package dev.tidelog.internal.io;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.runtime.ObjectMethods;
import java.util.List;

/**
 * Works around a leak in JDK 17. The JDK's code for the {@code equals}, {@code hashCode} and {@code
 * toString} of records holds on to the last types that it linked, and with them to their class
 * loader. Later JDKs hold them softly.
 */
final class RecordLinkage {
  private RecordLinkage() {}

  /** Links the three methods for a class of the JDK, which then takes the place of ours. */
  static void displace() {
    if (Runtime.version().feature() > 17
        || ClassLoader.getSystemClassLoader().equals(RecordLinkage.class.getClassLoader())) {
      return;
    }
    MethodHandle component = MethodHandles.identity(String.class);
    try {
      for (String method : List.of("equals", "hashCode", "toString")) {
        ObjectMethods.bootstrap(
            MethodHandles.lookup(), method, MethodHandle.class, String.class, "value", component);
      }
    } catch (Throwable failure) {
      Warnings.warn("The JDK may keep Tidelog's class loader from being unloaded: " + failure);
    }
  }
}
