package dev.quorate.observer;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.Topic;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.catalog.acl.AclRules;
import dev.quorate.node.catalog.feature.Feature;
import dev.quorate.node.role.Committed;
import java.net.InetAddress;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * The cluster's committed metadata at one offset. It never changes, so answers from one view agree with each other. Any
 * thread may use it; no method takes a lock or touches the network.
 */
public final class ClusterView {
    final MetadataImage image;
    private final Committed committed;
    private final AclRules aclRules;

    ClusterView(Committed committed, AclRules aclRules) {
        this.image = committed.image();
        this.committed = committed;
        this.aclRules = aclRules;
    }

    /** Returns one past the offset of the last record in this view. Later views never have a smaller one. */
    public long endOffset() {
        return committed.endOffset();
    }

    /** Returns when the active controller wrote the last record in this view, by its own clock. */
    public Instant timestamp() {
        return Instant.ofEpochMilli(committed.timestampMs());
    }

    /** Returns the topic of this name. */
    public Optional<TopicInfo> topic(String name) {
        return Optional.ofNullable(image.topics().byName(name)).map(TopicInfo::new);
    }

    /** Returns the topic with this id. */
    public Optional<TopicInfo> topic(UUID id) {
        return Optional.ofNullable(image.topics().byId(id)).map(TopicInfo::new);
    }

    /** Returns every topic, in no stated order. This takes time in proportion to their number. */
    public List<TopicInfo> topics() {
        return image.topics().all().stream().map(TopicInfo::new).toList();
    }

    /** Returns one partition, if the topic exists and has it. */
    public Optional<PartitionInfo> partition(String topic, int index) {
        Topic found = image.topics().byName(topic);
        return found == null || !found.hasPartition(index)
                ? Optional.empty()
                : Optional.of(PartitionInfo.of(topic, found.partition(index)));
    }

    /** Returns the broker with this id, if one is registered. */
    public Optional<BrokerInfo> broker(int id) {
        return Optional.ofNullable(image.brokers().get(id)).map(BrokerInfo::of);
    }

    /** Returns every registered broker, fenced ones too, in order of id. */
    public List<BrokerInfo> brokers() {
        List<RegisterBrokerRecord> all = image.brokers().all();
        return new ComputedList<>(all.size(), index -> BrokerInfo.of(all.get(index)));
    }

    /** Returns the value that has been set for one key. Defaults and passwords are absent. */
    public Optional<String> config(ConfigScope scope, String name, String key) {
        return scope.isSecret(key)
                ? Optional.empty()
                : Optional.ofNullable(image.configs().get(scope.code, name, key));
    }

    /** Returns the values that have been set for one resource, in order of key. Defaults and passwords are absent. */
    public Map<String, String> configs(ConfigScope scope, String name) {
        var shown = new LinkedHashMap<>(image.configs().of(scope.code, name));
        shown.keySet().removeIf(scope::isSecret);
        return Collections.unmodifiableMap(shown);
    }

    /** Returns the level of a feature such as {@code metadata.version}; 0 if it is off. */
    public int featureLevel(String feature) {
        return feature.equals(Feature.KRAFT.featureName())
                ? committed.kraftVersion()
                : image.features().level(feature);
    }

    /** Returns every ACL, in no stated order. This takes time in proportion to their number. */
    public List<AclInfo> acls() {
        return image.acls().all().stream().map(AclInfo::of).toList();
    }

    /**
     * Decides as Kafka's StandardAuthorizer does, with the {@code super.users} and {@code
     * allow.everyone.if.no.acl.found} that the observer was given.
     *
     * @param principal such as {@code User:alice}
     * @param from the client's address
     * @throws IllegalArgumentException for {@link Operation#ALL}, which is not one thing that a client can do
     */
    public boolean isAllowed(String principal, InetAddress from, Operation operation, ResourceKind kind, String name) {
        if (operation == Operation.ALL) {
            throw new IllegalArgumentException("ALL stands for many operations. Ask about one.");
        }
        return aclRules.allows(image.acls(), principal, from, operation.inKafka, kind.inKafka, name);
    }

    @Override
    public String toString() {
        return "ClusterView[endOffset=" + endOffset() + "]";
    }
}
