package dev.quorate.tools.prepare;

import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.demo.ArchiveTrainingRun;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;

/**
 * Makes the class archive that the launcher looks for. It appears under its name only when it is complete, and a JVM
 * that has an older one mapped keeps it.
 */
@Command(
        name = "prepare",
        description = {
            "Makes the archive of classes that lets every later command start sooner.",
            "The launcher does this by itself, in the background, after an installation or an upgrade."
        },
        footer = "%nExample:%n  quorate prepare")
public final class PrepareCommand extends Subcommand {
    private static final long STEP_LIMIT_SECONDS = 300;

    @Override
    protected int run(Terminal terminal) throws IOException, InterruptedException {
        String wanted = System.getProperty("quorate.archive");
        if (wanted == null) {
            throw new CommandException("There is nowhere to keep the archive. Unset QUORATE_CLASS_ARCHIVE, and set"
                    + " XDG_CACHE_HOME to a directory of your own.");
        }
        Path archive = Path.of(wanted);
        String name = archive.getFileName().toString();
        String installation = name.substring(0, name.indexOf('-'));
        Path lockFile = archive.resolveSibling(installation + ".lock");
        try (FileChannel lock = FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            lock.lock();
            if (!Files.exists(archive)) {
                terminal.warn("Preparing the class archive; this happens once.");
                make(archive);
                deleteAllBut(archive, installation);
            }
        }
        return ExitCode.OK;
    }

    private static void make(Path archive) throws IOException, InterruptedException {
        Path classes = Path.of(archive + ".classes");
        Path partial = Path.of(archive + ".part");
        Path log = Path.of(archive + ".log");
        java(log, "-XX:DumpLoadedClassList=" + classes, "-XX:TieredStopAtLevel=1", ArchiveTrainingRun.class.getName());
        java(log, "-Xshare:dump", "-XX:SharedClassListFile=" + classes, "-XX:SharedArchiveFile=" + partial);
        try (FileChannel written = FileChannel.open(partial)) {
            written.force(true);
        }
        Files.move(partial, archive, StandardCopyOption.ATOMIC_MOVE);
    }

    private static void java(Path log, String... arguments) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:+UseG1GC",
                "-Xmx512m",
                "-Dquorate.log.level=INFO",
                "-cp",
                System.getProperty("quorate.archive.classpath"));
        // They decide which of Netty's classes load, and one that the archive lacks makes each command open the jars.
        for (String name : System.getProperties().stringPropertyNames()) {
            if (name.startsWith("io.netty.")) {
                builder.command().add("-D" + name + "=" + System.getProperty(name));
            }
        }
        builder.command().addAll(List.of(arguments));
        Process process =
                builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        try {
            if (!process.waitFor(STEP_LIMIT_SECONDS, TimeUnit.SECONDS) || process.exitValue() != 0) {
                throw new CommandException("The archive could not be made; see " + log + ". Commands work without it.");
            }
        } finally {
            process.destroyForcibly();
        }
    }

    /** Archives of this installation's earlier jars, and the by-products of this one. */
    private static void deleteAllBut(Path archive, String installation) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(archive.getParent(), installation + "-*")) {
            for (Path file : files) {
                if (!file.equals(archive)) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }
}
