package dev.quorate.image.codec;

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
import dev.quorate.image.record.FenceCause;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.NoOpRecord;
import dev.quorate.image.record.Origin;
import dev.quorate.image.record.PartitionChangeRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.ProducerIdsRecord;
import dev.quorate.image.record.QuotaEntity;
import dev.quorate.image.record.RecordType;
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
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads one record. Like Kafka, it skips unknown tagged fields, and reads a version that it does not know as the
 * latest one that it does.
 */
final class RecordReader {
    private static final int NO_MORE_TAGS = -1;
    private static final int TAGS_NOT_BEGUN = -1;

    private final Input in;
    private int version;
    private int tagsLeft = TAGS_NOT_BEGUN;

    /** The value of the tagged field that {@link #nextTag} last returned. */
    private Input field;

    private @Nullable Input originField;

    RecordReader(Input in) {
        this.in = in;
        this.field = in;
    }

    MetadataRecord read() {
        int frame = in.varint();
        if (frame != Layout.FRAME_VERSION) {
            throw Input.malformed("its frame version is " + frame);
        }
        int id = in.varint();
        RecordType type = RecordType.withId(id);
        if (type == null) {
            throw Input.malformed("its type, " + id + ", is unknown");
        }
        version = in.varint();
        if (version > Short.MAX_VALUE) {
            throw Input.malformed("its version is " + version);
        }
        MetadataRecord record = body(type);
        while (nextTag() != NO_MORE_TAGS) {
            // Only a record type that has no tagged fields of its own leaves any to skip here.
        }
        if (in.remaining() > 0) {
            throw Input.malformed(in.remaining() + " bytes follow version " + version + " of " + type);
        }
        return record;
    }

    /** After {@link #read}. It is decoded apart, so that replay never depends on it. */
    @Nullable
    Origin origin() {
        if (originField == null) {
            return null;
        }
        short apiKey = originField.int16();
        return new Origin(originField.string(), originField.string(), apiKey);
    }

    private MetadataRecord body(RecordType type) {
        return switch (type) {
            case PARTITION -> partition();
            case PARTITION_CHANGE -> partitionChange();
            case TOPIC -> new TopicRecord(in.string(), in.uuid());
            case REMOVE_TOPIC -> new RemoveTopicRecord(in.uuid());
            case CLEAR_ELR -> new ClearElrRecord(in.string());
            case CONFIG -> new ConfigRecord(in.int8(), in.string(), in.string(), in.nullableString());
            case REGISTER_BROKER -> registerBroker();
            case BROKER_REGISTRATION_CHANGE -> brokerChange();
            case UNREGISTER_BROKER -> new UnregisterBrokerRecord(in.int32(), in.int64());
            case FENCE_BROKER -> new FenceBrokerRecord(in.int32(), in.int64());
            case UNFENCE_BROKER -> new UnfenceBrokerRecord(in.int32(), in.int64());
            case PRODUCER_IDS -> new ProducerIdsRecord(in.int32(), in.int64(), in.int64());
            case REGISTER_CONTROLLER ->
                new RegisterControllerRecord(in.int32(), in.uuid(), in.bool(), endpoints(), features());
            case UNREGISTER_CONTROLLER -> new UnregisterControllerRecord(in.int32());
            case FEATURE_LEVEL -> new FeatureLevelRecord(in.string(), in.int16());
            case CLIENT_QUOTA ->
                new ClientQuotaRecord(quotaEntity(), in.string(), Double.longBitsToDouble(in.int64()), in.bool());
            case ACCESS_CONTROL_ENTRY ->
                new AccessControlEntryRecord(
                        in.uuid(),
                        new Acl(in.int8(), in.string(), in.int8(), in.string(), in.string(), in.int8(), in.int8()));
            case REMOVE_ACCESS_CONTROL_ENTRY -> new RemoveAccessControlEntryRecord(in.uuid());
            case USER_SCRAM_CREDENTIAL ->
                new UserScramCredentialRecord(in.string(), in.int8(), in.bytes(), in.bytes(), in.bytes(), in.int32());
            case REMOVE_USER_SCRAM_CREDENTIAL -> new RemoveUserScramCredentialRecord(in.string(), in.int8());
            case DELEGATION_TOKEN -> token();
            case REMOVE_DELEGATION_TOKEN -> new RemoveDelegationTokenRecord(in.string());
            case ZK_MIGRATION_STATE -> new ZkMigrationStateRecord(in.int8());
            case BEGIN_TRANSACTION -> new BeginTransactionRecord(transactionText());
            case ABORT_TRANSACTION -> new AbortTransactionRecord(transactionText());
            case END_TRANSACTION -> new EndTransactionRecord();
            case NO_OP -> new NoOpRecord();
        };
    }

    private PartitionRecord partition() {
        int partitionId = in.int32();
        UUID topicId = in.uuid();
        int[] replicas = in.ints();
        int[] isr = in.ints();
        int[] removing = in.ints();
        int[] adding = in.ints();
        int leader = in.int32();
        int leaderEpoch = in.int32();
        int partitionEpoch = in.int32();
        List<UUID> directories = version >= RecordVersions.PARTITION_WITH_DIRECTORIES ? in.uuids() : List.of();
        byte recovery = PartitionRecord.RECOVERED;
        int[] elr = null;
        int[] lastKnownElr = null;
        for (int tag = nextTag(); tag != NO_MORE_TAGS; tag = nextTag()) {
            switch (tag) {
                case Layout.PARTITION_RECOVERY_TAG -> recovery = field.int8();
                case Layout.PARTITION_ELR_TAG ->
                    elr = since(RecordVersions.PARTITION_WITH_ELR).nullableInts();
                case Layout.PARTITION_LAST_ELR_TAG ->
                    lastKnownElr = since(RecordVersions.PARTITION_WITH_ELR).nullableInts();
                default -> {}
            }
        }
        return new PartitionRecord(
                topicId,
                partitionId,
                replicas,
                isr,
                removing,
                adding,
                leader,
                recovery,
                leaderEpoch,
                partitionEpoch,
                directories,
                elr == null ? Input.NO_INTS : elr,
                lastKnownElr == null ? Input.NO_INTS : lastKnownElr);
    }

    private PartitionChangeRecord partitionChange() {
        int partitionId = in.int32();
        PartitionChangeRecord.Builder change = PartitionChangeRecord.of(in.uuid(), partitionId);
        for (int tag = nextTag(); tag != NO_MORE_TAGS; tag = nextTag()) {
            switch (tag) {
                case Layout.CHANGE_ISR_TAG -> change.isr(field.nullableInts());
                case Layout.CHANGE_LEADER_TAG -> change.leader(field.int32());
                case Layout.CHANGE_REPLICAS_TAG -> change.replicas(field.nullableInts());
                case Layout.CHANGE_REMOVING_TAG -> change.removingReplicas(field.nullableInts());
                case Layout.CHANGE_ADDING_TAG -> change.addingReplicas(field.nullableInts());
                case Layout.CHANGE_RECOVERY_TAG -> change.leaderRecoveryState(field.int8());
                case Layout.CHANGE_ELR_TAG ->
                    change.eligibleLeaderReplicas(
                            since(RecordVersions.PARTITION_WITH_ELR).nullableInts());
                case Layout.CHANGE_LAST_ELR_TAG ->
                    change.lastKnownElr(since(RecordVersions.PARTITION_WITH_ELR).nullableInts());
                case Layout.CHANGE_DIRECTORIES_TAG ->
                    change.directories(
                            since(RecordVersions.PARTITION_WITH_DIRECTORIES).nullableUuids());
                default -> {}
            }
        }
        return change.build();
    }

    private RegisterBrokerRecord registerBroker() {
        int brokerId = in.int32();
        boolean migrating = version >= RecordVersions.REGISTER_WITH_MIGRATION && in.bool();
        UUID incarnationId = in.uuid();
        long epoch = in.int64();
        List<Endpoint> endpoints = endpoints();
        List<FeatureRange> features = features();
        String rack = in.nullableString();
        boolean fenced = in.bool();
        boolean shuttingDown = version >= RecordVersions.REGISTER_WITH_SHUTDOWN && in.bool();
        List<UUID> logDirs = List.of();
        List<UUID> cordoned = null;
        for (int tag = nextTag(); tag != NO_MORE_TAGS; tag = nextTag()) {
            switch (tag) {
                case Layout.REGISTER_LOG_DIRS_TAG ->
                    logDirs = since(RecordVersions.REGISTER_WITH_DIRECTORIES).uuids();
                case Layout.REGISTER_CORDONED_TAG ->
                    cordoned = since(RecordVersions.REGISTER_WITH_CORDONS).nullableUuids();
                default -> {}
            }
        }
        return new RegisterBrokerRecord(
                brokerId,
                epoch,
                incarnationId,
                endpoints,
                features,
                rack,
                fenced,
                shuttingDown,
                migrating,
                logDirs,
                cordoned);
    }

    private BrokerRegistrationChangeRecord brokerChange() {
        int brokerId = in.int32();
        long epoch = in.int64();
        Fencing fencing = Fencing.UNCHANGED;
        boolean shuttingDown = false;
        List<UUID> logDirs = List.of();
        List<UUID> cordoned = null;
        FenceCause cause = null;
        for (int tag = nextTag(); tag != NO_MORE_TAGS; tag = nextTag()) {
            switch (tag) {
                case Layout.FENCE_CAUSE_TAG -> cause = FenceCause.forCode(field.int8());
                case Layout.BROKER_FENCED_TAG -> fencing = fencing(field.int8());
                case Layout.BROKER_SHUTDOWN_TAG ->
                    shuttingDown = entersShutdown(
                            since(RecordVersions.BROKER_CHANGE_WITH_SHUTDOWN).int8());
                case Layout.BROKER_LOG_DIRS_TAG ->
                    logDirs =
                            since(RecordVersions.BROKER_CHANGE_WITH_DIRECTORIES).uuids();
                case Layout.BROKER_CORDONED_TAG ->
                    cordoned = since(RecordVersions.BROKER_CHANGE_WITH_CORDONS).nullableUuids();
                default -> {}
            }
        }
        return new BrokerRegistrationChangeRecord(brokerId, epoch, fencing, shuttingDown, logDirs, cordoned, cause);
    }

    private static Fencing fencing(byte code) {
        return switch (code) {
            case -1 -> Fencing.UNFENCE;
            case 0 -> Fencing.UNCHANGED;
            case 1 -> Fencing.FENCE;
            default -> throw Input.malformed("its fencing change is " + code);
        };
    }

    private static boolean entersShutdown(byte code) {
        if (code != 0 && code != 1) {
            throw Input.malformed("its shutdown change is " + code);
        }
        return code == 1;
    }

    private DelegationTokenRecord token() {
        String owner = in.string();
        String requester = in.string();
        String[] renewers = new String[in.length(Byte.BYTES)];
        for (int i = 0; i < renewers.length; i++) {
            renewers[i] = in.string();
        }
        long issued = in.int64();
        long max = in.int64();
        long expires = in.int64();
        return new DelegationTokenRecord(in.string(), owner, requester, List.of(renewers), issued, max, expires);
    }

    private @Nullable String transactionText() {
        String text = null;
        for (int tag = nextTag(); tag != NO_MORE_TAGS; tag = nextTag()) {
            if (tag == Layout.TRANSACTION_TEXT_TAG) {
                text = field.nullableString();
            }
        }
        return text;
    }

    private List<Endpoint> endpoints() {
        return structures(() -> new Endpoint(in.string(), in.string(), Short.toUnsignedInt(in.int16()), in.int16()));
    }

    private List<FeatureRange> features() {
        return structures(() -> new FeatureRange(in.string(), in.int16(), in.int16()));
    }

    private QuotaEntity quotaEntity() {
        return new QuotaEntity(structures(() -> new QuotaEntity.Part(in.string(), in.nullableString())));
    }

    private <T> List<T> structures(Supplier<T> element) {
        List<T> elements = new ArrayList<>();
        for (int left = in.length(Byte.BYTES); left > 0; left--) {
            elements.add(element.get());
            for (int tags = in.varint(); tags > 0; tags--) {
                in.varint();
                in.take(in.varint());
            }
        }
        return List.copyOf(elements);
    }

    /** Moves to the record's next tagged field, whether or not the last one was read. */
    private int nextTag() {
        if (tagsLeft == TAGS_NOT_BEGUN) {
            tagsLeft = in.varint();
        }
        if (tagsLeft == 0) {
            return NO_MORE_TAGS;
        }
        tagsLeft--;
        int tag = in.varint();
        field = in.take(in.varint());
        if (tag == Layout.ORIGIN_TAG) {
            originField = field;
        }
        return tag;
    }

    private Input since(int firstVersion) {
        if (version < firstVersion) {
            throw Input.malformed("version " + version + " has a field of version " + firstVersion);
        }
        return field;
    }
}
