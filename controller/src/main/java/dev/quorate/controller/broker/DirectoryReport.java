package dev.quorate.controller.broker;

import dev.quorate.controller.partition.Failover;
import dev.quorate.controller.partition.PartitionSweep;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.record.BrokerRegistrationChangeRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import dev.quorate.storage.Uuids;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.BrokerHeartbeatRequestData;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a heartbeat says about log directories that the registration does not show yet.
 *
 * @param cordoned the new set of cordoned directories, or null if it is unchanged
 */
record DirectoryReport(
        RegisterBrokerRecord broker,
        List<UUID> failed,
        @Nullable List<UUID> cordoned) {
    private static final Logger LOG = LoggerFactory.getLogger(DirectoryReport.class);

    static DirectoryReport of(MetadataImage image, RegisterBrokerRecord broker, BrokerHeartbeatRequestData beat) {
        MetadataVersion version = image.metadataVersion();
        List<UUID> failed = List.of();
        if (version.hasDirectories() && !beat.offlineLogDirs().isEmpty()) {
            failed = new ArrayList<>(broker.logDirs());
            failed.retainAll(new HashSet<>(fromWire(beat.offlineLogDirs())));
        }
        List<UUID> cordoned = null;
        if (version.hasCordonedDirectories() && beat.cordonedLogDirs() != null) {
            List<UUID> reported = fromWire(beat.cordonedLogDirs());
            List<UUID> known = broker.cordonedLogDirs();
            cordoned = known != null && new HashSet<>(known).equals(new HashSet<>(reported)) ? null : reported;
        }
        return new DirectoryReport(broker, failed, cordoned);
    }

    static List<UUID> fromWire(List<Uuid> directories) {
        List<UUID> ids = new ArrayList<>(directories.size());
        for (Uuid directory : directories) {
            ids.add(Uuids.fromKafka(directory));
        }
        return List.copyOf(ids);
    }

    boolean isOldNews() {
        return failed.isEmpty() && cordoned == null;
    }

    /** Writes what the report says, and then goes on with {@code next} on the state that it leaves. */
    <R> Decision<R> decide(Head head, Failover failover, Function<Head, Decision<R>> next) {
        int id = broker.brokerId();
        List<MetadataRecord> outcome = registrationChanges();
        if (failed.isEmpty()) {
            return next.apply(head.after(outcome)).precededBy(outcome);
        }
        PartitionSweep eviction = failover.evictFrom(id, failed, outcome);
        return eviction.run(head, (last, records) -> {
            LOG.warn("Broker {} has lost {} of its log directories. {}", id, failed.size(), eviction.summary());
            records.addAll(outcome);
            return next.apply(last.after(records)).precededBy(records);
        });
    }

    private List<MetadataRecord> registrationChanges() {
        int id = broker.brokerId();
        List<MetadataRecord> records = new ArrayList<>();
        List<UUID> online = new ArrayList<>(broker.logDirs());
        // The record cannot say "none". A broker that has lost its last directory stops by itself.
        if (online.removeAll(failed) && !online.isEmpty()) {
            records.add(BrokerRegistrationChangeRecord.onlineDirs(id, broker.brokerEpoch(), List.copyOf(online)));
        }
        if (cordoned != null) {
            records.add(BrokerRegistrationChangeRecord.cordon(id, broker.brokerEpoch(), cordoned));
        }
        return records;
    }
}
