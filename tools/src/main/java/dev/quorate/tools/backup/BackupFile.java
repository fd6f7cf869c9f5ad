package dev.quorate.tools.backup;

import dev.quorate.tools.cli.Terminal;
import java.nio.file.Path;

/** Reads and writes backups. The recovery page of the manual gives the format. */
public final class BackupFile {
    private BackupFile() {}

    /** Checks every byte first, and throws a {@link CommandException} for any file but a sound backup. */
    public static Backup read(Path file, Terminal terminal) {
        return ChecksummedFile.BACKUP.read(
                file,
                in -> new Backup(
                        in.readUTF(),
                        in.readInt(),
                        in.readLong(),
                        in.readBoolean() ? in.readUTF() : null,
                        StateCodec.read(in, terminal)));
    }

    /** Replaces any file of that name, atomically. */
    public static void write(Path file, Backup backup, Terminal terminal) {
        ChecksummedFile.BACKUP.write(file, out -> {
            out.writeUTF(backup.clusterId());
            out.writeInt(backup.nodeId());
            out.writeLong(backup.takenAtMs());
            String damage = backup.damage();
            out.writeBoolean(damage != null);
            if (damage != null) {
                out.writeUTF(damage);
            }
            StateCodec.write(backup.state(), out, terminal);
        });
    }
}
