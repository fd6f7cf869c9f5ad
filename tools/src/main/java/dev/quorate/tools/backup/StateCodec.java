package dev.quorate.tools.backup;

import dev.quorate.image.BadRecordException;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.Replay;
import dev.quorate.image.codec.RecordCodec;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.node.catalog.recovery.RecoveryHistory;
import dev.quorate.node.role.Committed;
import dev.quorate.raft.VersionRange;
import dev.quorate.tools.cli.Terminal;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** An image and its place in the log, as backups and seeds hold them. */
public final class StateCodec {
    /** Far beyond any offset or producer id of a cluster, and low enough that a recovery can add its margins. */
    public static final long MAX_COUNT = Long.MAX_VALUE / 4;

    private static final int END = 0;

    private StateCodec() {}

    public static void write(Committed state, DataOutputStream out, Terminal terminal) throws IOException {
        out.writeLong(state.endOffset());
        out.writeInt(state.epoch());
        out.writeLong(state.timestampMs());
        out.writeShort(state.kraftVersion());
        out.writeInt(state.image().topics().partitionCount());
        MetadataVersion version = state.image().metadataVersion();
        forEachRecord(state.image(), terminal, "Writing the file", record -> {
            byte[] value = RecordCodec.toBytes(record, version);
            try {
                out.writeInt(value.length);
                out.write(value);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        out.writeInt(END);
    }

    public static Committed read(DataInputStream in, Terminal terminal) throws IOException {
        long endOffset = in.readLong();
        int epoch = in.readInt();
        long timestampMs = in.readLong();
        int kraftVersion = in.readShort();
        requireWithin("end offset", endOffset, 1, MAX_COUNT);
        requireWithin("epoch", epoch, 0, Integer.MAX_VALUE);
        requireWithin("kraft.version", kraftVersion, 0, VersionRange.SUPPORTED.max());
        var replay = new Replay(MetadataImage.EMPTY);
        try (var progress = terminal.progress("Reading the file", in.readInt())) {
            for (int length = in.readInt(); length > END; length = in.readInt()) {
                MetadataRecord record = RecordCodec.read(ByteBuffer.wrap(in.readNBytes(length)));
                replay.apply(record);
                if (record instanceof PartitionRecord) {
                    progress.advance(1);
                }
            }
        }
        MetadataImage image = replay.visible();
        requireWithin("next producer id", image.nextProducerId(), 0, MAX_COUNT);
        requireWithin("last recovery's offset", RecoveryHistory.startOf(image).endOffset(), 0, endOffset);
        return new Committed(image, endOffset, epoch, timestampMs, kraftVersion);
    }

    private static void requireWithin(String name, long value, long least, long most) {
        if (value < least || value > most) {
            throw new BadRecordException("Its " + name + " is " + value + ", outside " + least + " to " + most + ".");
        }
    }

    /** Progress counts partitions, which are nearly all of a large image. */
    public static void forEachRecord(
            MetadataImage image, Terminal terminal, String label, Consumer<MetadataRecord> action) {
        try (var progress = terminal.progress(label, image.topics().partitionCount())) {
            image.forEachRecord(record -> {
                action.accept(record);
                if (record instanceof PartitionRecord) {
                    progress.advance(1);
                }
            });
        }
    }
}
