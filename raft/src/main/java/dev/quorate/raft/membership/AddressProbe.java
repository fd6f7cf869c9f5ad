package dev.quorate.raft.membership;

import dev.quorate.raft.ControllerInfo;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.Outbound;
import dev.quorate.raft.Outbound.Lane;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.peers.OwnAddress;
import dev.quorate.raft.peers.Peers;
import dev.quorate.raft.peers.Reply;
import dev.quorate.raft.state.Clock;
import dev.quorate.raft.state.LocalReplica;
import org.jspecify.annotations.Nullable;

/**
 * Finds out, once, whether a replica answers at an address that it claims. That something answers is not enough: an
 * advertised {@code localhost} leads every peer to itself. A wrong address in the voter set goes unnoticed while its
 * node only fetches, and stalls the next election.
 */
final class AddressProbe {
    private final Clock clock;
    private final LocalReplica self;
    private final Peers peers;
    private final OwnAddress ownAddress;
    private final ReplicaKey replica;
    private final Endpoint endpoint;
    private final int epoch;
    private boolean sent;
    private boolean done;
    private @Nullable String obstacle = "no answer has come yet";

    /** Only the leader of that epoch may probe another replica. */
    AddressProbe(
            Clock clock,
            LocalReplica self,
            Peers peers,
            OwnAddress ownAddress,
            ReplicaKey replica,
            Endpoint endpoint,
            int epoch) {
        this.clock = clock;
        this.self = self;
        this.peers = peers;
        this.ownAddress = ownAddress;
        this.replica = replica;
        this.endpoint = endpoint;
        this.epoch = epoch;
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
        long freeAt = sent ? Clock.NEVER : peers.freeAt(endpoint, Lane.ADMIN);
        if (freeAt > clock.now()) {
            return freeAt;
        }
        sent = true;
        // BeginQuorumEpoch names the id and the directory that it is meant for, and stock Kafka checks both too.
        RaftRequest request = replica.equals(self.key())
                ? Peers.PROBE
                : new RaftRequest.BeginEpoch(epoch, self.id(), ownAddress.announced(), replica);
        peers.send(replica.id(), endpoint, Lane.ADMIN, request, reply -> {
            done = true;
            obstacle = obstacleIn(reply);
        });
        return Clock.NEVER;
    }

    private @Nullable String obstacleIn(Reply reply) {
        ControllerInfo controller = reply.senderInfo().controller();
        if (replica.equals(self.key())
                ? controller != null && controller.incarnation() == self.incarnation()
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
