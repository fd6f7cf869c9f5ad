package dev.quorate.storage;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.random.RandomGenerator;

/**
 * A seeded disk in memory, for one thread. It promises only what POSIX does: after a power cut any subset of the
 * unsynced sectors, truncations, creations, renames and deletions has happened. Paths must be absolute.
 */
public final class SimulatedDisk implements Disk {
    /** Thrown by the step that {@link #haltAfter} chose, and by every call after it, until a crash or a kill. */
    public static final class Halted extends Error {
        private static final long serialVersionUID = 1;

        Halted() {
            super("the simulated machine has stopped", null, false, false);
        }
    }

    private static final SimulatedContent DIRECTORY = new SimulatedContent();
    private static final double[] SURVIVAL = {0, 0.3, 0.6, 0.9, 1};

    /** A creation has no {@code from}, and a deletion no {@code to}. */
    private record Link(Path from, Path to, SimulatedContent content) {
        Path directory() {
            return (from == null ? to : from).getParent();
        }

        void applyTo(Map<Path, SimulatedContent> names) {
            if (from != null) {
                names.remove(from);
            }
            if (to != null) {
                names.put(to, content);
            }
        }
    }

    private final RandomGenerator random;
    private final TreeMap<Path, SimulatedContent> names = new TreeMap<>();
    private final TreeMap<Path, SimulatedContent> durableNames = new TreeMap<>();
    private final List<Link> unsyncedLinks = new ArrayList<>();
    private final Set<Path> locked = new HashSet<>();
    private long stepsLeft = Long.MAX_VALUE;
    private long room = Long.MAX_VALUE;
    private boolean failNextSync;
    private int process;
    private int openFiles;
    private long syncs;
    private long bytesRead;

    public SimulatedDisk(long seed) {
        random = new SplittableRandom(seed);
    }

    /** Cuts the power: a random part of what was not synced is lost. */
    public void crash() {
        powerCut(SURVIVAL[random.nextInt(SURVIVAL.length)]);
    }

    /** Cuts the power: all that was not synced is lost. */
    public void crashLosingAllUnsynced() {
        powerCut(0);
    }

    private void powerCut(double survival) {
        for (Link link : unsyncedLinks) {
            if (random.nextDouble() < survival) {
                link.applyTo(durableNames);
            }
        }
        unsyncedLinks.clear();
        names.clear();
        durableNames.forEach((path, content) -> {
            if (exists(path.getParent(), names)) {
                content.powerCut(random, survival);
                names.put(path, content);
            }
        });
        durableNames.keySet().retainAll(names.keySet());
        kill();
    }

    /** Ends the process but not the machine: handles and locks go, and unsynced data stays unsynced. */
    public void kill() {
        process++;
        openFiles = 0;
        locked.clear();
        stepsLeft = Long.MAX_VALUE;
        failNextSync = false;
    }

    /** Swaps in an empty disk. */
    public void wipe() {
        names.clear();
        durableNames.clear();
        unsyncedLinks.clear();
        kill();
    }

    /** Lets this many more changes or syncs through, then throws {@link Halted}. */
    public void haltAfter(long steps) {
        stepsLeft = steps;
    }

    /** Files may grow by only this many more bytes; with none left, none can be created. */
    public void fillLeaving(long bytes) {
        room = bytes;
    }

    public void makeRoom() {
        room = Long.MAX_VALUE;
    }

    public void failNextSync() {
        failNextSync = true;
    }

    /** For what an operator does to the files, which the faults that are due must not strike. */
    public void withoutFaults(Runnable work) {
        long steps = stepsLeft;
        long bytes = room;
        boolean failing = failNextSync;
        stepsLeft = Long.MAX_VALUE;
        room = Long.MAX_VALUE;
        failNextSync = false;
        work.run();
        stepsLeft = steps;
        room = bytes;
        failNextSync = failing;
    }

    public void flipBit(Path file, long position, int bit) {
        content(file).flipBit(Math.toIntExact(position), bit);
    }

    /** Flips a random bit of a file that is not empty, and returns its position. */
    public long flipBit(Path file) {
        int position = random.nextInt(content(file).size());
        flipBit(file, position, random.nextInt(Byte.SIZE));
        return position;
    }

    /** Every file, in order. */
    public List<Path> files() {
        return names.keySet().stream()
                .filter(path -> names.get(path) != DIRECTORY)
                .toList();
    }

    public long size(Path file) {
        return content(file).size();
    }

    /** File and directory syncs so far. */
    public long syncs() {
        return syncs;
    }

    long bytesRead() {
        return bytesRead;
    }

    public int openFiles() {
        return openFiles;
    }

    @Override
    public DiskFile open(Path file, Access access) {
        if (access != Access.READ && !exists(file)) {
            create(file, new SimulatedContent());
        }
        SimulatedContent content = content(file);
        if (access == Access.OVERWRITE && content.size() > 0) {
            step();
            content.truncate(0);
        }
        openFiles++;
        return new Handle(file, content, access);
    }

    @Override
    public boolean exists(Path path) {
        return exists(path, names);
    }

    private static boolean exists(Path path, Map<Path, SimulatedContent> among) {
        return path.getParent() == null || among.containsKey(path);
    }

    @Override
    public List<String> list(Path directory) {
        List<String> children = new ArrayList<>();
        for (Path path : names.tailMap(directory).keySet()) {
            if (directory.equals(path.getParent())) {
                children.add(path.getFileName().toString());
            }
        }
        return children;
    }

    @Override
    public void createDirectory(Path directory) {
        create(directory, DIRECTORY);
    }

    private void create(Path path, SimulatedContent content) {
        if (!exists(path.getParent())) {
            throw failed(path, "its directory does not exist");
        }
        if (room == 0) {
            throw StorageException.full(path);
        }
        link(new Link(null, path, content));
    }

    @Override
    public void rename(Path from, Path to) {
        if (!from.getParent().equals(to.getParent())) {
            throw new IllegalArgumentException("A rename must stay in its directory: " + from + " to " + to);
        }
        link(new Link(from, to, content(from)));
    }

    @Override
    public void delete(Path file) {
        if (exists(file)) {
            link(new Link(file, null, content(file)));
        }
    }

    private void link(Link link) {
        step();
        link.applyTo(names);
        unsyncedLinks.add(link);
    }

    @Override
    public void syncDirectory(Path directory) {
        step();
        syncs++;
        for (Iterator<Link> links = unsyncedLinks.iterator(); links.hasNext(); ) {
            Link link = links.next();
            if (link.directory().equals(directory)) {
                link.applyTo(durableNames);
                links.remove();
            }
        }
    }

    @Override
    public Lock tryLock(Path file) {
        open(file, Access.WRITE).close();
        int holder = process;
        if (!locked.add(file)) {
            return null;
        }
        return () -> {
            if (holder == process) {
                locked.remove(file);
            }
        };
    }

    private void step() {
        if (stepsLeft == 0) {
            throw new Halted();
        }
        stepsLeft--;
    }

    private SimulatedContent content(Path file) {
        SimulatedContent content = names.get(file);
        if (content == null) {
            throw failed(file, "no such file");
        }
        return content;
    }

    private static StorageException failed(Path path, String cause) {
        return new StorageException(StorageException.Kind.FAILED, path, cause, "check the simulated disk");
    }

    private final class Handle implements DiskFile {
        private final Path path;
        private final SimulatedContent content;
        private final Access access;
        private final int owner = process;
        private boolean closed;

        Handle(Path path, SimulatedContent content, Access access) {
            this.path = path;
            this.content = content;
            this.access = access;
        }

        private SimulatedContent live() {
            if (closed || owner != process) {
                throw new IllegalStateException(path + " is used after its close or its process's end");
            }
            return content;
        }

        private SimulatedContent writable() {
            if (access == Access.READ) {
                throw new IllegalStateException(path + " is open for reading only");
            }
            step();
            return live();
        }

        @Override
        public Path path() {
            return path;
        }

        @Override
        public long size() {
            return live().size();
        }

        @Override
        public void read(ByteBuffer into, long position) {
            bytesRead += into.remaining();
            live().read(into, position);
        }

        @Override
        public void write(ByteBuffer bytes, long position) {
            long growth = Math.max(0, position + bytes.remaining() - writable().size());
            long excess = Math.max(0, growth - room);
            room -= growth - excess;
            byte[] written = new byte[(int) Math.max(0, bytes.remaining() - excess)];
            bytes.get(written);
            if (written.length > 0) {
                content.write(Math.toIntExact(position), written);
            }
            if (excess > 0) {
                throw StorageException.full(path);
            }
        }

        @Override
        public void sync() {
            step();
            syncs++;
            if (failNextSync) {
                failNextSync = false;
                live().abandonUnsynced();
                throw failed(path, "a sync failed");
            }
            live().sync();
        }

        @Override
        public void truncate(long size) {
            if (size < live().size()) {
                writable().truncate((int) size);
            }
        }

        @Override
        public void close() {
            if (!closed && owner == process) {
                openFiles--;
            }
            closed = true;
        }
    }
}
