package dev.quorate.image.record;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Changes part of a broker's registration. Empty {@code logDirs} and null {@code cordonedLogDirs} mean no change.
 *
 * @param fenceCause for the history alone; null if the writer gave none
 */
public record BrokerRegistrationChangeRecord(
        int brokerId,
        long brokerEpoch,
        Fencing fencing,
        boolean entersControlledShutdown,
        List<UUID> logDirs,
        @Nullable List<UUID> cordonedLogDirs,
        @Nullable FenceCause fenceCause)
        implements MetadataRecord {
    public enum Fencing {
        UNFENCE,
        UNCHANGED,
        FENCE
    }

    public BrokerRegistrationChangeRecord(
            int brokerId,
            long brokerEpoch,
            Fencing fencing,
            boolean entersControlledShutdown,
            List<UUID> logDirs,
            @Nullable List<UUID> cordonedLogDirs) {
        this(brokerId, brokerEpoch, fencing, entersControlledShutdown, logDirs, cordonedLogDirs, null);
    }

    public static BrokerRegistrationChangeRecord fence(int brokerId, long brokerEpoch, FenceCause cause) {
        return new BrokerRegistrationChangeRecord(brokerId, brokerEpoch, Fencing.FENCE, false, List.of(), null, cause);
    }

    public static BrokerRegistrationChangeRecord fence(int brokerId, long brokerEpoch) {
        return new BrokerRegistrationChangeRecord(brokerId, brokerEpoch, Fencing.FENCE, false, List.of(), null);
    }

    public static BrokerRegistrationChangeRecord unfence(int brokerId, long brokerEpoch) {
        return new BrokerRegistrationChangeRecord(brokerId, brokerEpoch, Fencing.UNFENCE, false, List.of(), null);
    }

    public static BrokerRegistrationChangeRecord controlledShutdown(int brokerId, long brokerEpoch) {
        return new BrokerRegistrationChangeRecord(brokerId, brokerEpoch, Fencing.UNCHANGED, true, List.of(), null);
    }

    public static BrokerRegistrationChangeRecord onlineDirs(int brokerId, long brokerEpoch, List<UUID> dirs) {
        return new BrokerRegistrationChangeRecord(brokerId, brokerEpoch, Fencing.UNCHANGED, false, dirs, null);
    }

    public static BrokerRegistrationChangeRecord cordon(int brokerId, long brokerEpoch, List<UUID> dirs) {
        return new BrokerRegistrationChangeRecord(brokerId, brokerEpoch, Fencing.UNCHANGED, false, List.of(), dirs);
    }

    @Override
    public RecordType type() {
        return RecordType.BROKER_REGISTRATION_CHANGE;
    }
}
