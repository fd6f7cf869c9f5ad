package dev.quorate.raft;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A node id and the directory that holds its log. A static voter set knows no directories. */
public record ReplicaKey(int id, UUID directory) {
    /** Stands for "nobody", and for a fetcher that stays anonymous. */
    public static final int NO_ID = -1;

    public static final UUID NO_DIRECTORY = new UUID(0, 0);
    public static final ReplicaKey ANONYMOUS = new ReplicaKey(NO_ID, NO_DIRECTORY);

    public static ReplicaKey of(int id) {
        return new ReplicaKey(id, NO_DIRECTORY);
    }

    public boolean hasDirectory() {
        return !directory.equals(NO_DIRECTORY);
    }

    /** Whether this key, as a voter set or a request lists it, stands for that replica. */
    public boolean names(ReplicaKey replica) {
        return id == replica.id && (!hasDirectory() || directory.equals(replica.directory));
    }

    // Written out, because the generated methods cost a cold JVM tens of milliseconds to link.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ReplicaKey key && id == key.id && directory.equals(key.directory);
    }

    @Override
    public int hashCode() {
        return 31 * id + directory.hashCode();
    }
}
