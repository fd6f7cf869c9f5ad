package dev.quorate.observer;

import dev.quorate.image.ImageChanges;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.PartitionRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One step of a {@link Subscription}: from the view that the listener saw last to the next. */
public final class Update {
    private final ClusterView previous;
    private final ClusterView view;
    private final boolean replacesHistory;

    Update(ClusterView previous, ClusterView view, boolean replacesHistory) {
        this.previous = previous;
        this.view = view;
        this.replacesHistory = replacesHistory;
    }

    /** Returns the view of the update before this one; for the first update, an empty view at offset 0. */
    public ClusterView previous() {
        return previous;
    }

    /** Returns the view after this update. */
    public ClusterView view() {
        return view;
    }

    /**
     * Returns whether a snapshot stands in for the steps since {@link #previous}. {@link #changes} is still their exact
     * net effect, but what came and went in between is not in it. That is so for the first update, after the observer
     * has fallen behind the controllers' log, and after the listener has fallen too far behind the observer.
     */
    public boolean replacesHistory() {
        return replacesHistory;
    }

    /**
     * Compares the two views, at a cost in proportion to what differs. The order is features, brokers, each topic with
     * its partitions, configs, ACLs. The list is empty if only quotas, credentials or the like have changed.
     */
    public List<Change> changes() {
        var differences = ImageChanges.between(previous.image, view.image);
        var changes = new ArrayList<Change>();
        for (var feature : differences.features()) {
            String name = feature.latest().name();
            changes.add(new Change.OfFeature(name, previous.featureLevel(name), view.featureLevel(name)));
        }
        for (var broker : differences.brokers()) {
            int id = broker.latest().brokerId();
            if (!previous.broker(id).equals(view.broker(id))) {
                changes.add(new Change.OfBroker(id, previous.broker(id), view.broker(id)));
            }
        }
        for (var topic : differences.topics()) {
            String name = topic.latest().name();
            changes.add(new Change.OfTopic(
                    name, shown(topic.before(), TopicInfo::new), shown(topic.after(), TopicInfo::new)));
            Function<PartitionRecord, PartitionInfo> info = record -> PartitionInfo.of(name, record);
            ImageChanges.forEachPartition(
                    topic,
                    partition -> changes.add(
                            new Change.OfPartition(shown(partition.before(), info), shown(partition.after(), info))));
        }
        for (var config : differences.configs()) {
            ConfigRecord latest = config.latest();
            ConfigScope.of(latest.resourceType())
                    .filter(scope -> !scope.isSecret(latest.name()))
                    .ifPresent(scope -> changes.add(new Change.OfConfig(
                            scope,
                            latest.resourceName(),
                            latest.name(),
                            previous.config(scope, latest.resourceName(), latest.name()),
                            view.config(scope, latest.resourceName(), latest.name()))));
        }
        for (var acl : differences.acls()) {
            changes.add(new Change.OfAcl(shown(acl.before(), AclInfo::of), shown(acl.after(), AclInfo::of)));
        }
        return changes;
    }

    private static <T, I> Optional<I> shown(@Nullable T item, Function<T, I> info) {
        return item == null ? Optional.empty() : Optional.of(info.apply(item));
    }

    @Override
    public String toString() {
        return "Update[" + previous.endOffset() + " to " + view.endOffset()
                + (replacesHistory ? ", replacing history]" : "]");
    }
}
