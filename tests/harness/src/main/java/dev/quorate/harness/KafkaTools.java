package dev.quorate.harness;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs stock Kafka's command-line tools inside this JVM, on their own class path, which saves a second a command. */
public final class KafkaTools {
    private static final KafkaRelease RELEASE = KafkaRelease.of(((Kind.Kafka) Kind.KAFKA).version());
    private static final String EXIT_CLASS = "org.apache.kafka.common.utils.internals.Exit";

    // Scala keeps the first streams that it sees, so these outlive a command.
    private static final ByteArrayOutputStream OUT = new ByteArrayOutputStream();
    private static final ByteArrayOutputStream ERR = new ByteArrayOutputStream();

    private static final List<Integer> EXIT_CODES = new ArrayList<>();
    private static final ClassLoader LOADER = loader();

    /** Thrown in place of ending the JVM. */
    private static final class Exited extends Error {
        private static final long serialVersionUID = 1;
    }

    private KafkaTools() {}

    /** The tool is "topics", "configs" and so on. */
    public static synchronized Result run(String tool, String... arguments) {
        PrintStream out = System.out;
        PrintStream err = System.err;
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        OUT.reset();
        ERR.reset();
        EXIT_CODES.clear();
        System.setOut(new PrintStream(OUT, true, StandardCharsets.UTF_8));
        System.setErr(new PrintStream(ERR, true, StandardCharsets.UTF_8));
        Thread.currentThread().setContextClassLoader(LOADER);
        try {
            callMain(tool, arguments);
        } finally {
            Thread.currentThread().setContextClassLoader(context);
            System.setOut(out);
            System.setErr(err);
        }
        return new Result(
                EXIT_CODES.isEmpty() ? 0 : EXIT_CODES.get(0),
                OUT.toString(StandardCharsets.UTF_8),
                ERR.toString(StandardCharsets.UTF_8));
    }

    private static void callMain(String tool, String[] arguments) {
        try {
            LOADER.loadClass(RELEASE.mainClass(tool))
                    .getMethod("main", String[].class)
                    .invoke(null, (Object) arguments);
        } catch (InvocationTargetException e) {
            if (!(e.getCause() instanceof Exited)) {
                System.err.println(e.getCause());
                EXIT_CODES.add(1);
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Kafka has no usable tool " + tool, e);
        }
    }

    private static ClassLoader loader() {
        try {
            List<URL> jars = new ArrayList<>();
            for (String jar : RELEASE.classPath().split(File.pathSeparator, -1)) {
                // Without a back end the tools log nothing, and their output is only what a user would parse.
                if (!Path.of(jar).getFileName().toString().startsWith("logback")) {
                    jars.add(Path.of(jar).toUri().toURL());
                }
            }
            var loader = new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
            Class<?> procedure = loader.loadClass(EXIT_CLASS + "$Procedure");
            Object recordExit = Proxy.newProxyInstance(loader, new Class<?>[] {procedure}, (proxy, method, values) -> {
                EXIT_CODES.add((Integer) values[0]);
                throw new Exited();
            });
            loader.loadClass(EXIT_CLASS)
                    .getMethod("setExitProcedure", procedure)
                    .invoke(null, recordExit);
            return loader;
        } catch (MalformedURLException | ReflectiveOperationException e) {
            throw new LinkageError("Kafka's tools cannot be loaded", e);
        }
    }
}
