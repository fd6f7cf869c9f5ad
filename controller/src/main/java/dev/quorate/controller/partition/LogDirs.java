package dev.quorate.controller.partition;

import dev.quorate.image.record.Directories;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What a broker's registration says about the directories that hold its replicas. */
public final class LogDirs {
    private LogDirs() {}

    /** A broker with several directories picks one itself, and reports it later. */
    public static UUID forNewReplica(@Nullable RegisterBrokerRecord broker) {
        if (broker == null || broker.logDirs().size() > 1) {
            return Directories.UNASSIGNED;
        }
        return broker.logDirs().isEmpty()
                ? Directories.MIGRATING
                : broker.logDirs().get(0);
    }

    public static boolean areAllCordoned(RegisterBrokerRecord broker) {
        List<UUID> cordoned = broker.cordonedLogDirs();
        return cordoned != null && !broker.logDirs().isEmpty() && cordoned.containsAll(broker.logDirs());
    }

    /** A directory counts as online unless it is known not to be. */
    static boolean isOnline(RegisterBrokerRecord broker, UUID directory) {
        if (directory.equals(Directories.LOST)) {
            return false;
        }
        return broker.logDirs().contains(directory)
                || broker.logDirs().isEmpty()
                || directory.equals(Directories.UNASSIGNED)
                || directory.equals(Directories.MIGRATING);
    }

    static UUID ofReplica(PartitionRecord partition, int broker) {
        return partition.directories().get(BrokerIds.indexOf(partition.replicas(), broker));
    }
}
