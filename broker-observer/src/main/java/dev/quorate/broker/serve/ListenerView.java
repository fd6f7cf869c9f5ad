package dev.quorate.broker.serve;

import dev.quorate.image.Brokers;
import dev.quorate.image.record.Directories;
import dev.quorate.image.record.Endpoint;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** The brokers as a client of one listener sees them. */
final class ListenerView {
    /** A broker that has this listener. */
    record Reachable(
            int id, String host, int port, @Nullable String rack, boolean fenced) {}

    private static final int[] NONE = {};

    private final Brokers brokers;
    private final Int2ObjectHashMap<RegisterBrokerRecord> withListener = new Int2ObjectHashMap<>();
    private final List<Reachable> all = new ArrayList<>();
    private final List<Reachable> live = new ArrayList<>();
    private final int adminBroker;

    ListenerView(Brokers brokers, ServingNode self, String listener) {
        this.brokers = brokers;
        for (RegisterBrokerRecord broker : brokers.all()) {
            Endpoint endpoint = broker.endpoint(listener);
            if (endpoint != null) {
                withListener.put(broker.brokerId(), broker);
                add(new Reachable(broker.brokerId(), endpoint.host(), endpoint.port(), broker.rack(), broker.fenced()));
            }
        }
        Endpoint own = self.standIns().get(listener);
        if (live.isEmpty() && own != null) {
            // Clients talk only to listed nodes, so an empty list would cut them off from this one too.
            all.removeIf(broker -> broker.id() == self.nodeId());
            add(new Reachable(self.nodeId(), own.host(), own.port(), self.rack(), /* fenced= */ false));
        }
        adminBroker = chooseAdminBroker(self.nodeId());
    }

    private void add(Reachable broker) {
        all.add(broker);
        if (!broker.fenced()) {
            live.add(broker);
        }
    }

    private int chooseAdminBroker(int selfId) {
        for (Reachable broker : live) {
            if (broker.id() == selfId) {
                return selfId;
            }
        }
        return live.isEmpty() ? -1 : live.get(selfId % live.size()).id();
    }

    @SuppressWarnings("ReferenceEquality") // Images share what has not changed.
    boolean isOf(Brokers current) {
        return brokers == current;
    }

    List<Reachable> all() {
        return all;
    }

    List<Reachable> live() {
        return live;
    }

    /** What clients are told is the controller: a broker that forwards their writes, this one if possible. */
    int adminBroker() {
        return adminBroker;
    }

    boolean isRegistered(int brokerId) {
        return brokers.get(brokerId) != null;
    }

    boolean hasListener(int brokerId) {
        return withListener.containsKey(brokerId);
    }

    boolean isLive(int brokerId) {
        RegisterBrokerRecord broker = withListener.get(brokerId);
        return broker != null && !broker.fenced();
    }

    /** The replicas whose broker or directory is down. */
    int[] offlineReplicas(PartitionRecord partition) {
        int[] offline = NONE;
        for (int i = 0; i < partition.replicas().length; i++) {
            if (!isOnline(partition, i)) {
                offline = Arrays.copyOf(offline, offline.length + 1);
                offline[offline.length - 1] = partition.replicas()[i];
            }
        }
        return offline;
    }

    private boolean isOnline(PartitionRecord partition, int position) {
        RegisterBrokerRecord broker = withListener.get(partition.replicas()[position]);
        if (broker == null || broker.fenced()) {
            return false;
        }
        UUID directory = partition.directories().get(position);
        return Directories.isReserved(directory)
                ? !directory.equals(Directories.LOST)
                : broker.logDirs().isEmpty() || broker.logDirs().contains(directory);
    }
}
