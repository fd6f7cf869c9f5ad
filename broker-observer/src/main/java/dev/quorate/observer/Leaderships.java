package dev.quorate.observer;

import dev.quorate.broker.lifecycle.Registration;
import dev.quorate.image.ImageChanges;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.PartitionRecord;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Works out, from a subscription's updates, what one broker gains and loses. */
final class Leaderships {
    private record Key(UUID topicId, int index) {}

    private final Registration registration;
    private final LeadershipListener listener;
    private final Map<Key, PartitionInfo> led = new LinkedHashMap<>();
    private boolean registered;

    Leaderships(Registration registration, LeadershipListener listener) {
        this.registration = registration;
        this.listener = listener;
    }

    void accept(Update update) {
        MetadataImage image = update.view().image;
        int self = registration.brokerId();
        boolean wasRegistered = registered;
        // What another process of the same id leads is not this one's.
        registered = registration.isIn(image.brokers().get(self));
        if (!registered) {
            loseAll();
        } else if (!wasRegistered) {
            image.topics().forEachOnBroker(self, (topic, index) -> observe(topic.name(), topic.partition(index)));
        } else {
            observeChanges(ImageChanges.between(update.previous().image, image));
        }
    }

    private void observeChanges(ImageChanges changes) {
        for (var topic : changes.topics()) {
            ImageChanges.forEachPartition(topic, partition -> {
                if (partition.after() == null) {
                    lose(led.remove(keyOf(partition.latest())));
                } else {
                    observe(topic.latest().name(), partition.after());
                }
            });
        }
    }

    private void observe(String topic, PartitionRecord record) {
        if (record.leader() != registration.brokerId()) {
            lose(led.remove(keyOf(record)));
            return;
        }
        PartitionInfo now = PartitionInfo.of(topic, record);
        PartitionInfo before = led.put(keyOf(record), now);
        if (before != null && before.leaderEpoch() == now.leaderEpoch()) {
            Subscription.guarded(() -> listener.onChanged(now));
        } else {
            lose(before);
            Subscription.guarded(() -> listener.onGained(now));
        }
    }

    void loseAll() {
        led.values().forEach(this::lose);
        led.clear();
    }

    private void lose(@Nullable PartitionInfo partition) {
        if (partition != null) {
            Subscription.guarded(() -> listener.onLost(partition));
        }
    }

    private static Key keyOf(PartitionRecord record) {
        return new Key(record.topicId(), record.partitionId());
    }
}
