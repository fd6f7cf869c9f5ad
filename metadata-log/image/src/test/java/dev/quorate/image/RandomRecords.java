package dev.quorate.image;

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
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Records with arbitrary field values, holding only what a metadata version can. They need not fit any state. */
public final class RandomRecords {
    private static final String ALPHABET = "abcXYZ019._-:/ é漢\0";

    private final Random random;
    private final MetadataVersion version;

    public RandomRecords(Random random, MetadataVersion version) {
        this.random = random;
        this.version = version;
    }

    public MetadataRecord next(RecordType type) {
        return switch (type) {
            case REGISTER_BROKER ->
                new RegisterBrokerRecord(
                        number(),
                        random.nextLong(),
                        id(),
                        endpoints(),
                        features(),
                        maybe(this::text),
                        flag(),
                        flag(),
                        version.hasZkMigration() && flag(),
                        version.hasDirectories() ? list(this::id) : List.of(),
                        version.hasCordonedDirectories() ? maybe(() -> list(this::id)) : null);
            case UNREGISTER_BROKER -> new UnregisterBrokerRecord(number(), random.nextLong());
            case TOPIC -> new TopicRecord(text(), id());
            case PARTITION ->
                new PartitionRecord(
                        id(),
                        number(),
                        ints(),
                        ints(),
                        ints(),
                        ints(),
                        number(),
                        code(),
                        number(),
                        number(),
                        version.hasDirectories() ? list(this::id) : List.of(),
                        elr(),
                        elr());
            case CONFIG -> new ConfigRecord(code(), text(), text(), maybe(this::text));
            case PARTITION_CHANGE ->
                new PartitionChangeRecord(
                        id(),
                        number(),
                        maybe(this::ints),
                        number(),
                        maybe(this::ints),
                        maybe(this::ints),
                        maybe(this::ints),
                        code(),
                        version.hasDirectories() ? maybe(() -> list(this::id)) : null,
                        version.hasEligibleLeaderReplicas() ? maybe(this::ints) : null,
                        version.hasEligibleLeaderReplicas() ? maybe(this::ints) : null);
            case FENCE_BROKER -> new FenceBrokerRecord(number(), random.nextLong());
            case UNFENCE_BROKER -> new UnfenceBrokerRecord(number(), random.nextLong());
            case REMOVE_TOPIC -> new RemoveTopicRecord(id());
            case DELEGATION_TOKEN ->
                new DelegationTokenRecord(
                        text(),
                        text(),
                        text(),
                        list(this::text),
                        random.nextLong(),
                        random.nextLong(),
                        random.nextLong());
            case USER_SCRAM_CREDENTIAL ->
                new UserScramCredentialRecord(text(), code(), bytes(), bytes(), bytes(), number());
            case FEATURE_LEVEL -> new FeatureLevelRecord(text(), (short) number());
            case CLIENT_QUOTA ->
                new ClientQuotaRecord(
                        new QuotaEntity(list(() -> new QuotaEntity.Part(text(), maybe(this::text)))),
                        text(),
                        random.nextGaussian(),
                        flag());
            case PRODUCER_IDS -> new ProducerIdsRecord(number(), random.nextLong(), random.nextLong());
            case BROKER_REGISTRATION_CHANGE ->
                new BrokerRegistrationChangeRecord(
                        number(),
                        random.nextLong(),
                        List.of(Fencing.values()).get(random.nextInt(3)),
                        flag(),
                        flag() ? list(this::id) : List.of(),
                        maybe(() -> list(this::id)));
            case ACCESS_CONTROL_ENTRY ->
                new AccessControlEntryRecord(id(), new Acl(code(), text(), code(), text(), text(), code(), code()));
            case REMOVE_ACCESS_CONTROL_ENTRY -> new RemoveAccessControlEntryRecord(id());
            case NO_OP -> new NoOpRecord();
            case ZK_MIGRATION_STATE -> new ZkMigrationStateRecord(code());
            case REMOVE_USER_SCRAM_CREDENTIAL -> new RemoveUserScramCredentialRecord(text(), code());
            case BEGIN_TRANSACTION -> new BeginTransactionRecord(maybe(this::text));
            case END_TRANSACTION -> new EndTransactionRecord();
            case ABORT_TRANSACTION -> new AbortTransactionRecord(maybe(this::text));
            case REMOVE_DELEGATION_TOKEN -> new RemoveDelegationTokenRecord(text());
            case REGISTER_CONTROLLER -> new RegisterControllerRecord(number(), id(), flag(), endpoints(), features());
            case CLEAR_ELR -> new ClearElrRecord(text());
            case UNREGISTER_CONTROLLER -> new UnregisterControllerRecord(number());
        };
    }

    public String text() {
        StringBuilder text = new StringBuilder();
        for (int i = length(); i > 0; i--) {
            text.append(ALPHABET.charAt(random.nextInt(ALPHABET.length())));
        }
        return text.toString();
    }

    private List<Endpoint> endpoints() {
        return list(() -> new Endpoint(id().toString(), text(), random.nextInt(65_536), (short) number()));
    }

    private List<FeatureRange> features() {
        return list(() -> new FeatureRange(id().toString(), (short) number(), (short) number()));
    }

    /** Sometimes past 127, where a length takes a second byte. */
    private int length() {
        return random.nextInt(random.nextInt(12) == 0 ? 200 : 4);
    }

    /** Often near 0, where the defaults of tagged fields lie. */
    private int number() {
        return flag() ? random.nextInt(-2, 3) : random.nextInt();
    }

    private byte code() {
        return (byte) number();
    }

    private boolean flag() {
        return random.nextBoolean();
    }

    private UUID id() {
        return new UUID(random.nextLong(), random.nextLong());
    }

    private int[] ints() {
        return random.ints(length()).toArray();
    }

    private int[] elr() {
        return version.hasEligibleLeaderReplicas() ? ints() : new int[0];
    }

    private byte[] bytes() {
        byte[] bytes = new byte[length()];
        random.nextBytes(bytes);
        return bytes;
    }

    private <T> T maybe(Supplier<T> value) {
        return flag() ? value.get() : null;
    }

    private <T> List<T> list(Supplier<T> element) {
        return Stream.generate(element).limit(length()).toList();
    }
}
