package dev.quorate.image.codec;

import dev.quorate.image.MetadataVersion;
import dev.quorate.image.record.BrokerRegistrationChangeRecord;
import dev.quorate.image.record.Directories;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.PartitionChangeRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import java.util.Collections;
import java.util.List;
import java.util.UUID;

/** Chooses a record's version: the one that the metadata version calls for, or a later one if its content needs it. */
final class RecordVersions {
    static final int PARTITION_WITH_DIRECTORIES = 1;
    static final int PARTITION_WITH_ELR = 2;

    static final int REGISTER_WITH_SHUTDOWN = 1;
    static final int REGISTER_WITH_MIGRATION = 2;
    static final int REGISTER_WITH_DIRECTORIES = 3;
    static final int REGISTER_WITH_CORDONS = 4;

    static final int BROKER_CHANGE_WITH_SHUTDOWN = 1;
    static final int BROKER_CHANGE_WITH_DIRECTORIES = 2;
    static final int BROKER_CHANGE_WITH_CORDONS = 3;

    private RecordVersions() {}

    static int of(MetadataRecord record, MetadataVersion version) {
        if (record instanceof PartitionRecord partition) {
            if (version.hasEligibleLeaderReplicas()
                    || partition.eligibleLeaderReplicas().length > 0
                    || partition.lastKnownElr().length > 0) {
                return PARTITION_WITH_ELR;
            }
            List<UUID> directories = partition.directories();
            return version.hasDirectories()
                            || Collections.frequency(directories, Directories.MIGRATING) < directories.size()
                    ? PARTITION_WITH_DIRECTORIES
                    : 0;
        }
        if (record instanceof PartitionChangeRecord change) {
            if (version.hasEligibleLeaderReplicas()
                    || change.eligibleLeaderReplicas() != null
                    || change.lastKnownElr() != null) {
                return PARTITION_WITH_ELR;
            }
            return version.hasDirectories() || change.directories() != null ? PARTITION_WITH_DIRECTORIES : 0;
        }
        if (record instanceof RegisterBrokerRecord broker) {
            if (version.hasCordonedDirectories() || broker.cordonedLogDirs() != null) {
                return REGISTER_WITH_CORDONS;
            }
            if (version.hasDirectories() || !broker.logDirs().isEmpty()) {
                return REGISTER_WITH_DIRECTORIES;
            }
            return version.hasZkMigration() || broker.migratingZkBroker()
                    ? REGISTER_WITH_MIGRATION
                    : REGISTER_WITH_SHUTDOWN;
        }
        if (record instanceof BrokerRegistrationChangeRecord change) {
            if (change.cordonedLogDirs() != null) {
                return BROKER_CHANGE_WITH_CORDONS;
            }
            if (!change.logDirs().isEmpty()) {
                return BROKER_CHANGE_WITH_DIRECTORIES;
            }
            return change.entersControlledShutdown() ? BROKER_CHANGE_WITH_SHUTDOWN : 0;
        }
        return 0;
    }
}
