package dev.quorate.image;

import dev.quorate.image.record.AccessControlEntryRecord;
import dev.quorate.image.record.BrokerRegistrationChangeRecord;
import dev.quorate.image.record.ClearElrRecord;
import dev.quorate.image.record.ClientQuotaRecord;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.DelegationTokenRecord;
import dev.quorate.image.record.FeatureLevelRecord;
import dev.quorate.image.record.FenceBrokerRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.PartitionChangeRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.ProducerIdsRecord;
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
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns records into images. It changes its own copies in place until an image is asked for, so a long run of records
 * costs little more than its size. For one thread; the images that it gives are for any.
 */
public final class Replay {
    private Features features;
    private Brokers brokers;
    private Controllers controllers;
    private Topics topics;
    private Configs configs;
    private Quotas quotas;
    private long nextProducerId;
    private Acls acls;
    private ScramCredentials scram;
    private DelegationTokens tokens;
    private byte zkMigrationState;

    private final RecentConfigEdits configEdits = new RecentConfigEdits();
    private EditToken token = new EditToken();
    private @Nullable TopicsEditor topicsEditor;

    /** The image of everything applied; null while there are edits that it would not show. */
    private @Nullable MetadataImage frozen;

    private @Nullable MetadataImage beforeTransaction;

    public Replay(MetadataImage start) {
        resetTo(start);
    }

    public boolean inTransaction() {
        return beforeTransaction != null;
    }

    /** The image that readers may see: that of all records so far, short of a transaction that is still open. */
    public MetadataImage visible() {
        return beforeTransaction != null ? beforeTransaction : latest();
    }

    /** The image of all records so far, with those of an open transaction. Only their author should look at it. */
    public MetadataImage latest() {
        if (frozen == null) {
            if (topicsEditor != null) {
                topics = topicsEditor.finish();
                topicsEditor = null;
            }
            token = new EditToken();
            frozen = image();
        }
        return frozen;
    }

    /** About what {@link #latest} would weigh. Unlike asking for that, it leaves the next edits as cheap as they were. */
    public long heapBytes() {
        return image().heapBytes() + (topicsEditor == null ? 0 : topicsEditor.heapBytes() - topics.heapBytes());
    }

    private MetadataImage image() {
        return new MetadataImage(
                features,
                brokers,
                controllers,
                topics,
                configs,
                quotas,
                nextProducerId,
                acls,
                scram,
                tokens,
                zkMigrationState);
    }

    public void applyAll(List<? extends MetadataRecord> records) {
        for (MetadataRecord record : records) {
            apply(record);
        }
    }

    /**
     * Applies the next record of the log.
     *
     * @throws BadRecordException if it does not fit the state before it, which then stays as it was
     */
    public void apply(MetadataRecord record) {
        switch (record.type()) {
            case NO_OP -> {}
            case BEGIN_TRANSACTION -> {
                if (inTransaction()) {
                    throw new BadRecordException("A transaction begins inside another.");
                }
                beforeTransaction = latest();
            }
            case END_TRANSACTION -> closeTransaction("ends");
            case ABORT_TRANSACTION -> resetTo(closeTransaction("is aborted"));
            default -> {
                frozen = null;
                edit(record);
            }
        }
    }

    private void edit(MetadataRecord record) {
        switch (record.type()) {
            case TOPIC -> topicsEditor().create((TopicRecord) record);
            case PARTITION -> topicsEditor().put((PartitionRecord) record);
            case PARTITION_CHANGE -> topicsEditor().change((PartitionChangeRecord) record);
            case CLEAR_ELR -> topicsEditor().clearElr((ClearElrRecord) record);
            case REMOVE_TOPIC -> {
                String name = topicsEditor().remove(((RemoveTopicRecord) record).topicId());
                configs = configs.without(ConfigRecord.TOPIC, name, token);
            }
            case CONFIG -> {
                ConfigRecord config = (ConfigRecord) record;
                configs = configs.with(config, sharedName(config.resourceName()), configEdits, token);
            }
            case REGISTER_BROKER -> brokers = brokers.with((RegisterBrokerRecord) record);
            case UNREGISTER_BROKER -> brokers = brokers.without(((UnregisterBrokerRecord) record).brokerId());
            case BROKER_REGISTRATION_CHANGE -> brokers = brokers.with((BrokerRegistrationChangeRecord) record);
            case FENCE_BROKER -> {
                FenceBrokerRecord fence = (FenceBrokerRecord) record;
                brokers = brokers.with(BrokerRegistrationChangeRecord.fence(fence.brokerId(), fence.brokerEpoch()));
            }
            case UNFENCE_BROKER -> {
                UnfenceBrokerRecord unfence = (UnfenceBrokerRecord) record;
                brokers =
                        brokers.with(BrokerRegistrationChangeRecord.unfence(unfence.brokerId(), unfence.brokerEpoch()));
            }
            case REGISTER_CONTROLLER -> controllers = controllers.with((RegisterControllerRecord) record);
            case UNREGISTER_CONTROLLER ->
                controllers = controllers.without(((UnregisterControllerRecord) record).controllerId());
            case FEATURE_LEVEL -> features = features.with((FeatureLevelRecord) record);
            case CLIENT_QUOTA -> quotas = quotas.with((ClientQuotaRecord) record, token);
            case PRODUCER_IDS -> nextProducerId = ((ProducerIdsRecord) record).nextProducerId();
            case ACCESS_CONTROL_ENTRY -> acls = acls.with((AccessControlEntryRecord) record, token);
            case REMOVE_ACCESS_CONTROL_ENTRY ->
                acls = acls.without(((RemoveAccessControlEntryRecord) record).id(), token);
            case USER_SCRAM_CREDENTIAL -> scram = scram.with((UserScramCredentialRecord) record, token);
            case REMOVE_USER_SCRAM_CREDENTIAL -> scram = scram.without((RemoveUserScramCredentialRecord) record, token);
            case DELEGATION_TOKEN -> tokens = tokens.with((DelegationTokenRecord) record, token);
            case REMOVE_DELEGATION_TOKEN ->
                tokens = tokens.without(((RemoveDelegationTokenRecord) record).tokenId(), token);
            case ZK_MIGRATION_STATE -> zkMigrationState = ((ZkMigrationStateRecord) record).state();
            case NO_OP, BEGIN_TRANSACTION, END_TRANSACTION, ABORT_TRANSACTION ->
                throw new IllegalArgumentException(record.type() + " edits nothing");
        }
    }

    /** The topic's own copy of its name, if there is such a topic, so that its configs need not keep a second. */
    private String sharedName(String name) {
        if (topicsEditor != null) {
            return Objects.requireNonNullElse(topicsEditor.sharedName(name), name);
        }
        Topic topic = topics.byName(name);
        return topic == null ? name : topic.name();
    }

    private TopicsEditor topicsEditor() {
        if (topicsEditor == null) {
            topicsEditor = new TopicsEditor(topics, token);
        }
        return topicsEditor;
    }

    /** Returns the image from before the transaction. */
    private MetadataImage closeTransaction(String how) {
        MetadataImage before = beforeTransaction;
        if (before == null) {
            throw new BadRecordException("A transaction " + how + " that has not begun.");
        }
        beforeTransaction = null;
        return before;
    }

    private void resetTo(MetadataImage image) {
        features = image.features();
        brokers = image.brokers();
        controllers = image.controllers();
        topics = image.topics();
        configs = image.configs();
        quotas = image.quotas();
        nextProducerId = image.nextProducerId();
        acls = image.acls();
        scram = image.scram();
        tokens = image.tokens();
        zkMigrationState = image.zkMigrationState();
        topicsEditor = null;
        frozen = image;
    }
}
