package dev.quorate.image.codec;

import dev.quorate.image.MetadataVersion;
import dev.quorate.image.record.AbortTransactionRecord;
import dev.quorate.image.record.AccessControlEntryRecord;
import dev.quorate.image.record.Acl;
import dev.quorate.image.record.BeginTransactionRecord;
import dev.quorate.image.record.BrokerRegistrationChangeRecord;
import dev.quorate.image.record.BrokerRegistrationChangeRecord.Fencing;
import dev.quorate.image.record.ClearElrRecord;
import dev.quorate.image.record.ClientQuotaRecord;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.DelegationTokenRecord;
import dev.quorate.image.record.EndTransactionRecord;
import dev.quorate.image.record.Endpoint;
import dev.quorate.image.record.FeatureLevelRecord;
import dev.quorate.image.record.FeatureRange;
import dev.quorate.image.record.FenceBrokerRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.NoOpRecord;
import dev.quorate.image.record.Origin;
import dev.quorate.image.record.PartitionChangeRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.ProducerIdsRecord;
import dev.quorate.image.record.QuotaEntity;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.image.record.RegisterControllerRecord;
import dev.quorate.image.record.RemoveAccessControlEntryRecord;
import dev.quorate.image.record.RemoveDelegationTokenRecord;
import dev.quorate.image.record.RemoveTopicRecord;
import dev.quorate.image.record.RemoveUserScramCredentialRecord;
import dev.quorate.image.record.TopicRecord;
import dev.quorate.image.record.UnfenceBrokerRecord;
import dev.quorate.image.record.UnregisterBrokerRecord;
import dev.quorate.image.record.UnregisterControllerRecord;
import dev.quorate.image.record.UserScramCredentialRecord;
import dev.quorate.image.record.ZkMigrationStateRecord;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Lays out one record. Tagged fields go in rising order, and only where they differ from their default. */
final class RecordWriter {
    private final Output out;
    private final @Nullable Origin origin;

    RecordWriter(Output out, @Nullable Origin origin) {
        this.out = out;
        this.origin = origin;
    }

    void write(MetadataRecord record, MetadataVersion metadataVersion) {
        int version = RecordVersions.of(record, metadataVersion);
        out.varint(Layout.FRAME_VERSION).varint(record.type().id()).varint(version);
        switch (record.type()) {
            case PARTITION -> partition((PartitionRecord) record, version);
            case PARTITION_CHANGE -> partitionChange((PartitionChangeRecord) record);
            case REGISTER_BROKER -> registerBroker((RegisterBrokerRecord) record, version);
            case BROKER_REGISTRATION_CHANGE -> brokerChange((BrokerRegistrationChangeRecord) record);
            case BEGIN_TRANSACTION -> transactionText(((BeginTransactionRecord) record).name());
            case ABORT_TRANSACTION -> transactionText(((AbortTransactionRecord) record).reason());
            default -> {
                untagged(record);
                tagCount(0);
            }
        }
        if (origin != null) {
            out.tagged(
                    Layout.ORIGIN_TAG,
                    new Output()
                            .int16(origin.apiKey())
                            .string(origin.principal())
                            .string(origin.clientAddress()));
        }
        if (record instanceof BrokerRegistrationChangeRecord change && change.fenceCause() != null) {
            out.tag(Layout.FENCE_CAUSE_TAG, Byte.BYTES).int8(change.fenceCause().code());
        }
    }

    /** The body of a record that has one version and no tagged field. */
    private void untagged(MetadataRecord record) {
        if (record instanceof ConfigRecord r) {
            out.int8(r.resourceType()).string(r.resourceName()).string(r.name()).string(r.value());
        } else if (record instanceof TopicRecord r) {
            out.string(r.name()).uuid(r.topicId());
        } else if (record instanceof RemoveTopicRecord r) {
            out.uuid(r.topicId());
        } else if (record instanceof ClearElrRecord r) {
            out.string(r.topicName());
        } else if (record instanceof AccessControlEntryRecord r) {
            Acl acl = r.acl();
            out.uuid(r.id()).int8(acl.resourceType()).string(acl.resourceName()).int8(acl.patternType());
            out.string(acl.principal()).string(acl.host()).int8(acl.operation()).int8(acl.permissionType());
        } else if (record instanceof RemoveAccessControlEntryRecord r) {
            out.uuid(r.id());
        } else if (record instanceof UnregisterBrokerRecord r) {
            out.int32(r.brokerId()).int64(r.brokerEpoch());
        } else if (record instanceof FenceBrokerRecord r) {
            out.int32(r.brokerId()).int64(r.brokerEpoch());
        } else if (record instanceof UnfenceBrokerRecord r) {
            out.int32(r.brokerId()).int64(r.brokerEpoch());
        } else if (record instanceof ProducerIdsRecord r) {
            out.int32(r.brokerId()).int64(r.brokerEpoch()).int64(r.nextProducerId());
        } else if (record instanceof RegisterControllerRecord r) {
            out.int32(r.controllerId()).uuid(r.incarnationId()).bool(r.zkMigrationReady());
            endpointsAndFeatures(r.endpoints(), r.features());
        } else if (record instanceof UnregisterControllerRecord r) {
            out.int32(r.controllerId());
        } else if (record instanceof FeatureLevelRecord r) {
            out.string(r.name()).int16(r.featureLevel());
        } else if (record instanceof ClientQuotaRecord r) {
            quota(r);
        } else if (record instanceof UserScramCredentialRecord r) {
            out.string(r.name())
                    .int8(r.mechanism())
                    .bytes(r.salt())
                    .bytes(r.storedKey())
                    .bytes(r.serverKey());
            out.int32(r.iterations());
        } else if (record instanceof RemoveUserScramCredentialRecord r) {
            out.string(r.name()).int8(r.mechanism());
        } else if (record instanceof DelegationTokenRecord r) {
            token(r);
        } else if (record instanceof RemoveDelegationTokenRecord r) {
            out.string(r.tokenId());
        } else if (record instanceof ZkMigrationStateRecord r) {
            out.int8(r.state());
        } else if (!(record instanceof NoOpRecord || record instanceof EndTransactionRecord)) {
            throw new IllegalArgumentException("No layout for " + record.type());
        }
    }

    private void partition(PartitionRecord r, int version) {
        out.int32(r.partitionId()).uuid(r.topicId()).ints(r.replicas()).ints(r.isr());
        out.ints(r.removingReplicas()).ints(r.addingReplicas());
        out.int32(r.leader()).int32(r.leaderEpoch()).int32(r.partitionEpoch());
        if (version >= RecordVersions.PARTITION_WITH_DIRECTORIES) {
            out.uuids(r.directories());
        }
        boolean recovering = r.leaderRecoveryState() != PartitionRecord.RECOVERED;
        int[] elr = r.eligibleLeaderReplicas().length == 0 ? null : r.eligibleLeaderReplicas();
        int[] lastKnownElr = r.lastKnownElr().length == 0 ? null : r.lastKnownElr();
        tagCount(count(recovering) + present(elr) + present(lastKnownElr));
        if (recovering) {
            out.tag(Layout.PARTITION_RECOVERY_TAG, Byte.BYTES).int8(r.leaderRecoveryState());
        }
        out.taggedInts(Layout.PARTITION_ELR_TAG, elr);
        out.taggedInts(Layout.PARTITION_LAST_ELR_TAG, lastKnownElr);
    }

    private void partitionChange(PartitionChangeRecord r) {
        boolean leader = r.leader() != PartitionChangeRecord.LEADER_UNCHANGED;
        boolean recovery = r.leaderRecoveryState() != PartitionChangeRecord.RECOVERY_UNCHANGED;
        out.int32(r.partitionId()).uuid(r.topicId());
        tagCount(present(r.isr())
                + count(leader)
                + present(r.replicas())
                + present(r.removingReplicas())
                + present(r.addingReplicas())
                + count(recovery)
                + present(r.eligibleLeaderReplicas())
                + present(r.lastKnownElr())
                + present(r.directories()));
        out.taggedInts(Layout.CHANGE_ISR_TAG, r.isr());
        if (leader) {
            out.tag(Layout.CHANGE_LEADER_TAG, Integer.BYTES).int32(r.leader());
        }
        out.taggedInts(Layout.CHANGE_REPLICAS_TAG, r.replicas());
        out.taggedInts(Layout.CHANGE_REMOVING_TAG, r.removingReplicas());
        out.taggedInts(Layout.CHANGE_ADDING_TAG, r.addingReplicas());
        if (recovery) {
            out.tag(Layout.CHANGE_RECOVERY_TAG, Byte.BYTES).int8(r.leaderRecoveryState());
        }
        out.taggedInts(Layout.CHANGE_ELR_TAG, r.eligibleLeaderReplicas());
        out.taggedInts(Layout.CHANGE_LAST_ELR_TAG, r.lastKnownElr());
        out.taggedUuids(Layout.CHANGE_DIRECTORIES_TAG, r.directories());
    }

    private void registerBroker(RegisterBrokerRecord r, int version) {
        out.int32(r.brokerId());
        if (version >= RecordVersions.REGISTER_WITH_MIGRATION) {
            out.bool(r.migratingZkBroker());
        }
        out.uuid(r.incarnationId()).int64(r.brokerEpoch());
        endpointsAndFeatures(r.endpoints(), r.features());
        out.string(r.rack()).bool(r.fenced()).bool(r.inControlledShutdown());
        List<UUID> logDirs = r.logDirs().isEmpty() ? null : r.logDirs();
        tagCount(present(logDirs) + present(r.cordonedLogDirs()));
        out.taggedUuids(Layout.REGISTER_LOG_DIRS_TAG, logDirs);
        out.taggedUuids(Layout.REGISTER_CORDONED_TAG, r.cordonedLogDirs());
    }

    private void brokerChange(BrokerRegistrationChangeRecord r) {
        boolean fencing = r.fencing() != Fencing.UNCHANGED;
        List<UUID> logDirs = r.logDirs().isEmpty() ? null : r.logDirs();
        out.int32(r.brokerId()).int64(r.brokerEpoch());
        tagCount(count(fencing)
                + count(r.entersControlledShutdown())
                + present(logDirs)
                + present(r.cordonedLogDirs())
                + present(r.fenceCause()));
        if (fencing) {
            out.tag(Layout.BROKER_FENCED_TAG, Byte.BYTES).int8(r.fencing() == Fencing.FENCE ? 1 : -1);
        }
        if (r.entersControlledShutdown()) {
            out.tag(Layout.BROKER_SHUTDOWN_TAG, Byte.BYTES).bool(true);
        }
        out.taggedUuids(Layout.BROKER_LOG_DIRS_TAG, logDirs);
        out.taggedUuids(Layout.BROKER_CORDONED_TAG, r.cordonedLogDirs());
    }

    private void transactionText(@Nullable String text) {
        tagCount(present(text));
        if (text != null) {
            out.tagged(Layout.TRANSACTION_TEXT_TAG, new Output().string(text));
        }
    }

    private void endpointsAndFeatures(List<Endpoint> endpoints, List<FeatureRange> features) {
        out.length(endpoints.size());
        for (Endpoint endpoint : endpoints) {
            out.string(endpoint.listener()).string(endpoint.host());
            out.int16(endpoint.port()).int16(endpoint.securityProtocol());
            endElement();
        }
        out.length(features.size());
        for (FeatureRange feature : features) {
            out.string(feature.name()).int16(feature.min()).int16(feature.max());
            endElement();
        }
    }

    private void quota(ClientQuotaRecord r) {
        out.length(r.entity().parts().size());
        for (QuotaEntity.Part part : r.entity().parts()) {
            out.string(part.type()).string(part.name());
            endElement();
        }
        out.string(r.key()).int64(Double.doubleToRawLongBits(r.value())).bool(r.remove());
    }

    private void token(DelegationTokenRecord r) {
        out.string(r.owner()).string(r.requester()).length(r.renewers().size());
        r.renewers().forEach(out::string);
        out.int64(r.issueTimestamp())
                .int64(r.maxTimestamp())
                .int64(r.expirationTimestamp())
                .string(r.tokenId());
    }

    /** A nested structure ends with its own count of tagged fields. */
    private void endElement() {
        out.varint(0);
    }

    private void tagCount(int kafkaFields) {
        out.varint(kafkaFields + present(origin));
    }

    private static int present(@Nullable Object field) {
        return count(field != null);
    }

    private static int count(boolean written) {
        return written ? 1 : 0;
    }
}
