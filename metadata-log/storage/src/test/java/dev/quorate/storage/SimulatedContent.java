package dev.quorate.storage;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;

/** One simulated file: what readers see, what would survive a power cut, and the changes in between. */
final class SimulatedContent {
    private static final int SECTOR = 512;

    /** A write, or with no bytes a truncation. */
    private record Change(int position, byte[] bytes) {}

    private static final class Bytes {
        byte[] data = new byte[0];
        int size;

        void resize(int newSize) {
            if (newSize > data.length) {
                data = Arrays.copyOf(data, Math.max(newSize, data.length * 2));
            } else if (newSize < size) {
                Arrays.fill(data, newSize, size, (byte) 0);
            }
            size = newSize;
        }

        void put(int position, byte[] source, int from, int length) {
            resize(Math.max(size, position + length));
            System.arraycopy(source, from, data, position, length);
        }

        void apply(Change change) {
            if (change.bytes() == null) {
                resize(Math.min(size, change.position()));
            } else {
                put(change.position(), change.bytes(), 0, change.bytes().length);
            }
        }
    }

    private final Bytes cached = new Bytes();
    private final Bytes durable = new Bytes();
    private final List<Change> unsynced = new ArrayList<>();

    int size() {
        return cached.size;
    }

    void read(ByteBuffer into, long position) {
        if (position < cached.size) {
            into.put(cached.data, (int) position, Math.min(into.remaining(), cached.size - (int) position));
        }
    }

    void write(int position, byte[] bytes) {
        change(new Change(position, bytes));
    }

    void truncate(int size) {
        change(new Change(size, null));
    }

    private void change(Change change) {
        cached.apply(change);
        unsynced.add(change);
    }

    void sync() {
        unsynced.forEach(durable::apply);
        unsynced.clear();
    }

    /** As Linux does after a failed sync: the pages stay readable, but count as clean and are never written. */
    void abandonUnsynced() {
        unsynced.removeIf(change -> change.bytes() != null);
    }

    void flipBit(int position, int bit) {
        cached.data[position] ^= (byte) (1 << bit);
        if (position < durable.size) {
            durable.data[position] ^= (byte) (1 << bit);
        }
    }

    /** Each unsynced truncation and sector survives with this chance, whatever became of those before it. */
    void powerCut(RandomGenerator random, double survival) {
        for (Change change : unsynced) {
            if (change.bytes() != null) {
                writeSomeSectors(change, random, survival);
            } else if (random.nextDouble() < survival) {
                durable.apply(change);
            }
        }
        unsynced.clear();
        cached.resize(0);
        cached.put(0, durable.data, 0, durable.size);
    }

    private void writeSomeSectors(Change write, RandomGenerator random, double survival) {
        int end = write.position() + write.bytes().length;
        if (end > durable.size && random.nextDouble() < survival / 2) {
            // The new size reached the disk ahead of the data, and exposes zeros or stale bytes.
            byte[] exposed = new byte[end - durable.size];
            if (random.nextBoolean()) {
                random.nextBytes(exposed);
            }
            durable.put(durable.size, exposed, 0, exposed.length);
        }
        for (int at = write.position(); at < end; at = (at / SECTOR + 1) * SECTOR) {
            int length = Math.min(end, (at / SECTOR + 1) * SECTOR) - at;
            if (random.nextDouble() < survival) {
                boolean torn = random.nextDouble() > survival;
                durable.put(at, write.bytes(), at - write.position(), torn ? random.nextInt(length) : length);
            }
        }
    }
}
