package dev.quorate.observer;

import java.util.Optional;

/** One difference between two views. {@code before} is empty for what was added, and {@code after} for what went. */
public sealed interface Change {
    /** A topic was created, deleted, or changed in its partitions, which follow as changes of their own. */
    record OfTopic(String name, Optional<TopicInfo> before, Optional<TopicInfo> after) implements Change {}

    /** A partition was created, deleted or changed. */
    record OfPartition(Optional<PartitionInfo> before, Optional<PartitionInfo> after) implements Change {}

    /** A broker registered, was fenced or unfenced, began to stop, or was unregistered. */
    record OfBroker(int id, Optional<BrokerInfo> before, Optional<BrokerInfo> after) implements Change {}

    /** One config was set or deleted. Passwords are not reported. */
    record OfConfig(ConfigScope scope, String name, String key, Optional<String> before, Optional<String> after)
            implements Change {
        /** Leaves out the values, since a plug-in's key may hold a secret. */
        @Override
        public String toString() {
            return "OfConfig[scope=" + scope + ", name=" + name + ", key=" + key + "]";
        }
    }

    /** An ACL was added or removed. */
    record OfAcl(Optional<AclInfo> before, Optional<AclInfo> after) implements Change {}

    /** A feature's level changed; 0 is off. */
    record OfFeature(String name, int before, int after) implements Change {}
}
