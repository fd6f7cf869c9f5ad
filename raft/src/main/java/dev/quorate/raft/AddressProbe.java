package dev.quorate.raft;

import dev.quorate.raft.Outbound.Lane;
import org.jspecify.annotations.Nullable;

/**
 * Finds out, once, whether a replica answers at an address that it claims. That something answers is not enough: an
 * advertised {@code localhost} leads every peer to itself. A wrong address in the voter set goes unnoticed while its
 * node only fetches, and stalls the next election.
 */
final class AddressProbe {
    private final Core core;
    private final ReplicaKey replica;
    private final Endpoint endpoint;
    private boolean sent;
    private boolean done;
    private @Nullable String obstacle = "no answer has come yet";

    /** Only a leader may probe another replica. */
    AddressProbe(Core core, ReplicaKey replica, Endpoint endpoint) {
        this.core = core;
        this.replica = replica;
        this.endpoint = endpoint;
    }

    boolean isDone() {
        return done;
    }

    /** Null once the replica has answered there. */
    @Nullable
    String obstacle() {
        return obstacle;
    }

    long poll() {
        long freeAt = sent ? Core.NEVER : core.peers.freeAt(endpoint, Lane.ADMIN);
        if (freeAt > core.now) {
            return freeAt;
        }
        sent = true;
        // BeginQuorumEpoch names the id and the directory that it is meant for, and stock Kafka checks both too.
        RaftRequest request = replica.equals(core.self)
                ? Peers.PROBE
                : new RaftRequest.BeginEpoch(core.epoch(), core.self.id(), core.ownAddress.announced(), replica);
        core.peers.send(replica.id(), endpoint, Lane.ADMIN, request, reply -> {
            done = true;
            obstacle = obstacleIn(reply);
        });
        return Core.NEVER;
    }

    private @Nullable String obstacleIn(Reply reply) {
        ControllerInfo controller = reply.senderInfo().controller();
        if (replica.equals(core.self)
                ? controller != null && controller.incarnation() == core.incarnation
                : reply.ok()) {
            return null;
        } else if (reply.failure() == Outbound.Failure.REFUSED) {
            return "nothing listens there";
        } else if (reply.failure() == null || reply.failure() == Outbound.Failure.WRONG_NODE || reply.unsupported()) {
            return "another node answers there";
        }
        return "no usable answer comes from there";
    }
}
