package dev.tidelog.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Shows that the simulation can fail, by running it on a kernel with one bug compiled in. */
class PlantedBugTest {
  private static final long MAX_SEEDS = 4000;

  @TempDir Path folder;

  static List<PlantedBug> bugs() {
    return Boolean.getBoolean("planted.all") ? PlantedBug.ALL : PlantedBug.ALL.subList(0, 1);
  }

  @Test
  void everyBugStillFitsTheSource() throws IOException {
    for (PlantedBug bug : PlantedBug.ALL) {
      assertThat(bug.patchedSource()).contains(bug.replacement());
    }
  }

  @ParameterizedTest
  @MethodSource("bugs")
  void theSimulationCatches(PlantedBug bug) throws Exception {
    Path source =
        Files.writeString(folder.resolve(Path.of(bug.file()).getFileName()), bug.patchedSource());
    String classPath = System.getProperty("java.class.path");
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                null,
                null,
                "-proc:none",
                "-cp",
                classPath,
                "-d",
                folder.toString(),
                source.toString());
    assertThat(status).isZero();

    try (PatchedKernel loader = new PatchedKernel(folder)) {
      Object failure =
          loader
              .loadClass(Simulation.class.getName())
              .getMethod("firstFailure", long.class, long.class, List.class)
              .invoke(
                  null,
                  bug.needsAnOperator() ? 1 : 0,
                  MAX_SEEDS,
                  bug.breaks().stream().map(Invariant::name).toList());

      System.out.println(bug + ": " + failure);
      assertThat(failure.toString())
          .containsAnyOf(
              bug.breaks().stream().map(broken -> " broke " + broken).toArray(String[]::new));
    }
  }

  /** Loads all of Tidelog anew, from a folder of patched classes first. Libraries are shared. */
  private static final class PatchedKernel extends URLClassLoader {
    PatchedKernel(Path patched) throws IOException {
      super(new URL[] {patched.toUri().toURL()}, PlantedBugTest.class.getClassLoader());
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
        throws ClassNotFoundException {
      Class<?> loaded =
          name.startsWith("dev.tidelog.") ? findLoadedClass(name) : super.loadClass(name, resolve);
      if (loaded != null) {
        return loaded;
      }
      String file = name.replace('.', '/') + ".class";
      URL location =
          Objects.requireNonNullElseGet(findResource(file), () -> getParent().getResource(file));
      try (InputStream in = location.openStream()) {
        byte[] code = in.readAllBytes();
        return defineClass(name, code, 0, code.length);
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
    }
  }
}
