package dev.quorate.node.protocol.raft;

import dev.quorate.raft.Endpoint;
import dev.quorate.raft.Leadership;
import dev.quorate.raft.RaftError;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.storage.Uuids;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** What the wire forms have in common. */
public final class RaftWire {
    public static final String TOPIC = "__cluster_metadata";
    static final Uuid TOPIC_ID = new Uuid(0, 1);

    private static final Map<Short, RaftError> ERRORS = new HashMap<>();

    static {
        for (RaftError error : RaftError.values()) {
            ERRORS.put(error(error).code(), error);
        }
    }

    private RaftWire() {}

    public static Errors error(RaftError error) {
        return error == RaftError.OTHER ? Errors.UNKNOWN_SERVER_ERROR : Errors.valueOf(error.name());
    }

    public static RaftError error(short code) {
        return code == 0 ? RaftError.NONE : ERRORS.getOrDefault(code, RaftError.OTHER);
    }

    static short code(RaftResponse response) {
        return response.error() == RaftError.NONE ? 0 : error(response.error()).code();
    }

    static ReplicaKey key(int id, Uuid directory) {
        return new ReplicaKey(Math.max(id, ReplicaKey.NO_ID), Uuids.fromKafka(directory));
    }

    static Uuid directory(ReplicaKey key) {
        return Uuids.toKafka(key.directory());
    }

    /** The only partition of the only topic, or null if there is any other number of either. */
    static <T, P> @Nullable P onlyPartition(
            List<T> topics, Function<T, Object> nameOrId, Function<T, List<P>> partitions) {
        Object topic = topics.size() == 1 ? nameOrId.apply(topics.get(0)) : null;
        if (!TOPIC_ID.equals(topic) && !TOPIC.equals(topic)) {
            return null;
        }
        List<P> found = partitions.apply(topics.get(0));
        return found.size() == 1 ? found.get(0) : null;
    }

    /** Each of Kafka's messages has its own class for an endpoint, hence the functions. */
    static <E> List<Endpoint> endpoints(Collection<E> wire, Function<E, Endpoint> read) {
        List<Endpoint> endpoints = new ArrayList<>(wire.size());
        for (E each : wire) {
            endpoints.add(read.apply(each));
        }
        return endpoints;
    }

    static <E> Leadership leadership(int epoch, int leaderId, @Nullable E wire, Function<E, Endpoint> read) {
        return leaderId < 0
                ? Leadership.none(epoch)
                : new Leadership(epoch, leaderId, wire == null ? null : read.apply(wire));
    }
}
