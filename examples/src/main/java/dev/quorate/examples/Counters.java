package dev.quorate.examples;

import dev.quorate.observer.LeadershipListener;
import dev.quorate.observer.PartitionInfo;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The smallest data plane: a counter in memory for each partition that this broker leads. */
public final class Counters implements LeadershipListener {
    private record Key(String topic, int partition) {}

    private final Map<Key, AtomicLong> counters = new ConcurrentHashMap<>();

    @Override
    public void onGained(PartitionInfo partition) {
        counters.put(new Key(partition.topic(), partition.index()), new AtomicLong());
    }

    @Override
    public void onLost(PartitionInfo partition) {
        counters.remove(new Key(partition.topic(), partition.index()));
    }

    /** Returns the new count, or nothing if the client must go to another broker. */
    public OptionalLong increment(String topic, int partition) {
        AtomicLong counter = counters.get(new Key(topic, partition));
        return counter == null ? OptionalLong.empty() : OptionalLong.of(counter.incrementAndGet());
    }
}
