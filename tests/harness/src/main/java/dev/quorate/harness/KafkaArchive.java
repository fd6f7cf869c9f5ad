package dev.quorate.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A class-data archive for a stock release. The tests start it a hundred times, and this takes a third off each start.
 * Benchmarks give their own JVM options, and so do not use it.
 */
final class KafkaArchive {
    private final KafkaRelease release;
    private final Path work;
    private final List<Path> classLists = new ArrayList<>();

    private KafkaArchive(KafkaRelease release, Path work) {
        this.release = release;
        this.work = work;
    }

    /** Returns the archive in this directory, which it first makes if no run has yet. */
    static Path ensure(KafkaRelease release, Path directory) {
        Path archive = directory.resolve("classes.jsa");
        try (FileChannel lock = FileChannel.open(
                Files.createDirectories(directory).resolve("lock"),
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE)) {
            lock.lock();
            if (!Files.exists(archive)) {
                Path work = Files.createTempDirectory(directory, "work");
                KafkaArchive maker = new KafkaArchive(release, work);
                maker.rehearse();
                Files.move(maker.dump(), archive, StandardCopyOption.ATOMIC_MOVE);
                Directories.delete(work);
            }
            return archive;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void rehearse() throws IOException {
        String broker = "127.0.0.1:" + Ports.next();
        String controller = "127.0.0.1:" + Ports.next();
        String settings = Files.writeString(work.resolve("server.properties"), """
                process.roles=broker,controller
                node.id=1
                listeners=PLAINTEXT://%s,CONTROLLER://%s
                controller.listener.names=CONTROLLER
                controller.quorum.voters=1@%2$s
                log.dirs=data
                """.formatted(broker, controller))
                .toString();
        Processes.run(recorded("storage", "format", "-t", "rehearsal", "-c", settings))
                .successfulOutput();
        Process server = Processes.start(recorded("server", settings)
                .redirectErrorStream(true)
                .redirectOutput(work.resolve("server.log").toFile()));
        try {
            Processes.run(recorded("topics", "--bootstrap-server", broker, "--create", "--topic", "t"))
                    .successfulOutput();
        } finally {
            server.destroy();
            server.onExit().join();
        }
    }

    private ProcessBuilder recorded(String tool, String... arguments) {
        Path list = work.resolve(tool + ".classes");
        classLists.add(list);
        List<String> options = List.of("-XX:TieredStopAtLevel=1", "-XX:DumpLoadedClassList=" + list);
        return release.command(options, tool, List.of(arguments)).directory(work.toFile());
    }

    private Path dump() throws IOException {
        Set<String> lines = new LinkedHashSet<>();
        for (Path list : classLists) {
            // Later JDKs number the classes, and the numbers of different runs would clash.
            Files.readAllLines(list).forEach(line -> lines.add(line.replaceFirst(" id: .*", "")));
        }
        Path all = Files.write(work.resolve("all.classes"), lines);
        Path archive = work.resolve("classes.jsa");
        List<String> options =
                List.of("-Xshare:dump", "-XX:SharedClassListFile=" + all, "-XX:SharedArchiveFile=" + archive);
        Processes.run(release.command(options, "server", List.of())).successfulOutput();
        return archive;
    }
}
