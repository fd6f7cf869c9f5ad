package dev.quorate.image;

import dev.quorate.image.record.AccessControlEntryRecord;
import dev.quorate.image.record.ClientQuotaRecord;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.DelegationTokenRecord;
import dev.quorate.image.record.FeatureLevelRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.image.record.RegisterControllerRecord;
import dev.quorate.image.record.UserScramCredentialRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What differs between two images. Each method compares one subject when it is called, skipping the structure that
 * the images share: between an image and one replayed from it, the cost follows the change.
 */
public final class ImageChanges {
    private final MetadataImage older;
    private final MetadataImage newer;

    private ImageChanges(MetadataImage older, MetadataImage newer) {
        this.older = older;
        this.newer = newer;
    }

    public static ImageChanges between(MetadataImage older, MetadataImage newer) {
        return new ImageChanges(older, newer);
    }

    public List<Change<FeatureLevelRecord>> features() {
        return collect(sink -> older.features().changesTo(newer.features(), sink));
    }

    public List<Change<RegisterBrokerRecord>> brokers() {
        return collect(sink -> older.brokers().changesTo(newer.brokers(), sink));
    }

    public List<Change<RegisterControllerRecord>> controllers() {
        return collect(sink -> older.controllers().changesTo(newer.controllers(), sink));
    }

    /**
     * The topics that were created or deleted, or whose partitions changed. Topics are matched by id, so one that was
     * created again under its old name appears twice. Deletions come first.
     */
    public List<Change<Topic>> topics() {
        List<Change<Topic>> changes =
                collect(sink -> older.topics().index.byId.changesTo(newer.topics().index.byId, sink));
        changes.sort(Comparator.comparing(change -> change.after() != null));
        return changes;
    }

    /** Visits, in order, the partitions that differ within one of {@link #topics()}. */
    public static void forEachPartition(Change<Topic> topic, Consumer<Change<PartitionRecord>> action) {
        Topic before = topic.before();
        Topic after = topic.after();
        Branch.compare(
                rowsOf(before),
                rowsOf(after),
                0,
                number -> action.accept(new Change<>(partitionOf(before, number), partitionOf(after, number))));
    }

    /** One change for each key. The values may be secret. */
    public List<Change<ConfigRecord>> configs() {
        return collect(sink -> older.configs().changesTo(newer.configs(), sink));
    }

    public List<Change<ClientQuotaRecord>> quotas() {
        return collect(sink -> older.quotas().changesTo(newer.quotas(), sink));
    }

    public List<Change<AccessControlEntryRecord>> acls() {
        return collect(sink -> older.acls().changesTo(newer.acls(), sink));
    }

    public List<Change<UserScramCredentialRecord>> scram() {
        return collect(sink -> older.scram().changesTo(newer.scram(), sink));
    }

    public List<Change<DelegationTokenRecord>> tokens() {
        return collect(sink -> older.tokens().changesTo(newer.tokens(), sink));
    }

    public boolean isEmpty() {
        return older.nextProducerId() == newer.nextProducerId()
                && older.zkMigrationState() == newer.zkMigrationState()
                && features().isEmpty()
                && brokers().isEmpty()
                && controllers().isEmpty()
                && topics().isEmpty()
                && configs().isEmpty()
                && quotas().isEmpty()
                && acls().isEmpty()
                && scram().isEmpty()
                && tokens().isEmpty();
    }

    private static PartitionTree rowsOf(@Nullable Topic topic) {
        return topic == null ? Chunk.EMPTY : topic.rows();
    }

    private static @Nullable PartitionRecord partitionOf(@Nullable Topic topic, int number) {
        return topic != null && topic.hasPartition(number) ? topic.partition(number) : null;
    }

    private static <V> List<Change<V>> collect(Consumer<Consumer<Change<V>>> comparison) {
        List<Change<V>> changes = new ArrayList<>();
        comparison.accept(changes::add);
        return changes;
    }
}
