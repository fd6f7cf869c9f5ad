package dev.quorate.system.disks;

import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** What can befall the directory of a stopped node. */
public enum Harm {
    FLIPPED_BIT_MID_LOG {
        @Override
        void befall(Cluster cluster, ClusterNode node) throws IOException {
            List<Long> batches = batchPositions(newest(node, ".log"));
            flipBit(newest(node, ".log"), batches.get(batches.size() / 2) + FIRST_RECORD + 5);
        }
    },
    /** Epoch 1 becomes 257, where no checksum covers it. */
    FLIPPED_BIT_IN_THE_LAST_EPOCH {
        @Override
        void befall(Cluster cluster, ClusterNode node) throws IOException {
            List<Long> batches = batchPositions(newest(node, ".log"));
            flipBit(newest(node, ".log"), batches.get(batches.size() - 1) + EPOCH + 2);
        }
    },
    LOG_CUT_AT_A_BATCH {
        @Override
        void befall(Cluster cluster, ClusterNode node) throws IOException {
            List<Long> batches = batchPositions(newest(node, ".log"));
            cut(newest(node, ".log"), batches.get(batches.size() / 2));
        }
    },
    WIPED_AND_FORMATTED {
        @Override
        void befall(Cluster cluster, ClusterNode node) {
            node.wipe();
            cluster.format(node);
        }
    },
    LOG_AND_MARK_EMPTIED {
        @Override
        void befall(Cluster cluster, ClusterNode node) throws IOException {
            cut(newest(node, ".log"), 0);
            cut(node.metadataDirectory().resolve("quorate-durable-mark"), 0);
        }
    },
    ELECTION_STATE_DELETED {
        @Override
        void befall(Cluster cluster, ClusterNode node) throws IOException {
            Files.delete(node.metadataDirectory().resolve("quorum-state"));
            Files.delete(node.metadataDirectory().resolve("quorate-state"));
        }
    };

    private static final int LENGTH = 8;
    private static final int EPOCH = 12;
    private static final int FIRST_RECORD = 61;

    abstract void befall(Cluster cluster, ClusterNode node) throws IOException;

    static Path newest(ClusterNode node, String suffix) throws IOException {
        try (Stream<Path> files = Files.list(node.metadataDirectory())) {
            return files.filter(file -> file.getFileName().toString().matches("\\d.*\\" + suffix))
                    .max(Comparator.naturalOrder())
                    .orElseThrow();
        }
    }

    public static void flipBit(Path file, long position) throws IOException {
        try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
            open.seek(position);
            int sound = open.read();
            open.seek(position);
            open.write(sound ^ 1);
        }
    }

    static void cut(Path file, long size) throws IOException {
        try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
            open.setLength(size);
        }
    }

    /** Of the whole batches: a node that was killed while busy leaves padding after them. */
    private static List<Long> batchPositions(Path segment) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(segment));
        List<Long> positions = new ArrayList<>();
        for (long at = 0; at + EPOCH <= bytes.limit(); ) {
            long end = at + EPOCH + bytes.getInt((int) at + LENGTH);
            if (end <= bytes.limit()) {
                positions.add(at);
            }
            at = end;
        }
        return positions;
    }
}
