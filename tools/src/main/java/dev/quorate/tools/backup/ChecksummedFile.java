package dev.quorate.tools.backup;

import dev.quorate.image.BadRecordException;
import dev.quorate.storage.Disk;
import dev.quorate.tools.cli.CommandException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UTFDataFormatException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/** What backups and seeds share: a line that names the kind, the content, and a CRC-32C of both. */
public enum ChecksummedFile {
    BACKUP("backup"),
    SEED("seed");

    private static final int VERSION = 1;
    private static final int BUFFER_BYTES = 1 << 16;

    /** Writes the content. */
    public interface Writer {
        void writeTo(DataOutputStream out) throws IOException;
    }

    /** Reads the content, whose checksum has been found right. */
    public interface Reader<T> {
        T readFrom(DataInputStream in) throws IOException;
    }

    private final String noun;

    ChecksummedFile(String noun) {
        this.noun = noun;
    }

    /** The file holds credentials, so only its owner may read it. It gets its name once it is whole and durable. */
    public void write(Path file, Writer content) {
        Path folder = Objects.requireNonNull(file.toAbsolutePath().getParent());
        try {
            Path draft = Files.createTempFile(folder, "." + file.getFileName(), ".part");
            try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
                var checked = new CheckedOutputStream(Channels.newOutputStream(channel), new CRC32C());
                var out = new DataOutputStream(new BufferedOutputStream(checked, BUFFER_BYTES));
                out.write(firstLine());
                content.writeTo(out);
                out.flush();
                out.writeInt((int) checked.getChecksum().getValue());
                out.flush();
                channel.force(true);
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException | UncheckedIOException e) {
            throw new CommandException(
                    "Cannot write " + file + " (" + e + "). Check that its folder exists, is writable and has room.",
                    e);
        }
        Disk.real().syncDirectory(folder);
    }

    public <T> T read(Path file, Reader<T> content) {
        try (FileChannel channel = FileChannel.open(file)) {
            requireKind(file, Channels.newInputStream(channel));
            requireChecksum(file, channel.position(0));
            channel.position(firstLine().length);
            return content.readFrom(
                    new DataInputStream(new BufferedInputStream(Channels.newInputStream(channel), BUFFER_BYTES)));
        } catch (BadRecordException | IllegalArgumentException | UTFDataFormatException e) {
            throw new CommandException(
                    file + " has a right checksum, but holds what no cluster can have written. " + e.getMessage()
                            + " Use another " + noun + ".",
                    e);
        } catch (EOFException e) {
            throw damaged(file);
        } catch (IOException e) {
            throw new CommandException("Cannot read " + file + " (" + e + "). Check the path and its owner.", e);
        }
    }

    /** Goes by the first line alone, of any version. */
    public boolean isKindOf(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(prefix().length()), StandardCharsets.US_ASCII).equals(prefix());
        }
    }

    private void requireKind(Path file, InputStream in) throws IOException {
        var start = new String(in.readNBytes(BACKUP.firstLine().length), StandardCharsets.US_ASCII);
        if (start.startsWith(prefix() + VERSION + "\n")) {
            return;
        }
        if (start.startsWith(prefix() + VERSION + "\r")) {
            throw new CommandException(
                    file + " was copied as text, which has changed its bytes. Copy it again in binary mode.");
        }
        if (start.startsWith(prefix())) {
            throw new CommandException(file + " is in a " + noun + " format that this release does not know. Use the"
                    + " release that wrote it.");
        }
        if (start.startsWith(SEED.prefix())) {
            throw new CommandException(file + " is a seed, not a backup. Give it to 'quorate restore --seed'.");
        }
        throw new CommandException(file + " is not a Quorate " + noun + ". Name a file that "
                + (this == BACKUP ? "'quorate backup'" : "--save-seed") + " wrote.");
    }

    private void requireChecksum(Path file, FileChannel channel) throws IOException {
        var in = new DataInputStream(Channels.newInputStream(channel));
        var checksum = new CRC32C();
        byte[] chunk = new byte[BUFFER_BYTES];
        for (long left = channel.size() - Integer.BYTES; left > 0; left -= chunk.length) {
            int length = (int) Math.min(left, chunk.length);
            in.readFully(chunk, 0, length);
            checksum.update(chunk, 0, length);
        }
        if (in.readInt() != (int) checksum.getValue()) {
            throw damaged(file);
        }
    }

    private CommandException damaged(Path file) {
        return new CommandException(
                file + " is damaged or cut short: its checksum is wrong. Use another copy of the " + noun + ".");
    }

    private String prefix() {
        return "quorate-" + noun + " ";
    }

    private byte[] firstLine() {
        return (prefix() + VERSION + "\n").getBytes(StandardCharsets.US_ASCII);
    }
}
