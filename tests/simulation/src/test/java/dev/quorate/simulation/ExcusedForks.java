package dev.quorate.simulation;

import dev.quorate.raft.RaftStatus;
import dev.quorate.raft.Voter;
import dev.quorate.simulation.Coverage.Event;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The only excuses for a second history: the cases in which the nodes that decide see exactly what they would see if
 * nothing had been lost. The {@link InvariantChecker} asks here before it fails a run, and then checks only that no copy is
 * harmed.
 */
final class ExcusedForks {
    enum Kind {
        OLD_COPY,
        FOUNDED_AGAIN
    }

    private final Cluster cluster;
    private final World world;
    private final Set<Integer> epochsWithDeceivedVotes = new HashSet<>();
    private @Nullable Kind kind;
    private boolean epochRepeated;

    ExcusedForks(Cluster cluster) {
        this.cluster = cluster;
        world = cluster.world;
    }

    /** Null while there is one history. */
    @Nullable
    Kind kind() {
        return kind;
    }

    boolean happened() {
        return kind != null;
    }

    /** Two logs then differ at equal offsets and epochs, and the invariant checker cannot tell them apart. */
    boolean hasRepeatedAnEpoch() {
        return epochRepeated;
    }

    void onEpochRepeated() {
        epochRepeated = true;
    }

    void onVote(Machine voter, int epoch) {
        if (voter.history.isBehindItsPast()) {
            epochsWithDeceivedVotes.add(epoch);
        }
    }

    /**
     * A voter that was absent from a founding must be able to join with no leader about. So a founder that has never heard
     * from it takes its empty disk for its first, which it need not be.
     */
    boolean wouldPassForNew(Machine wiped) {
        return cluster.foundingWasConsented
                && wiped.isController()
                && wiped.history.highestEpoch() > 0
                && cluster.controllers.stream()
                        .anyMatch(other -> other != wiped
                                && other.history.highestEpoch() > 0
                                && !other.history.hasHeardFrom(wiped));
    }

    /** An old copy voted in this epoch, before it had regained what it once promised. */
    boolean excusesLeaderOf(int epoch) {
        return epochsWithDeceivedVotes.contains(epoch) && declare(Kind.OLD_COPY);
    }

    /** An old copy has forgotten a later epoch, and so gives the leader of an earlier one its majority back. */
    void noteIfDeposedLeaderIsRevived(Machine follower, RaftStatus status) {
        int epoch = status.leadership().epoch();
        if (!follower.history.isBehindItsPast() || epoch >= follower.history.highestEpoch()) {
            return;
        }
        for (Machine leader : cluster.controllers) {
            if (leader.leads() && leader.process().status().leadership().epoch() == epoch) {
                var voters = leader.process().status().membership().voters();
                long loyal = voters.ids().stream()
                        .map(id -> cluster.machine(id).history.status())
                        .filter(each -> each != null && each.leadership().epoch() <= epoch)
                        .count();
                if (loyal >= voters.majority()) {
                    declare(Kind.OLD_COPY);
                }
            }
        }
    }

    /**
     * Every node that the founder was given has no trace of a history, or had none when the founder last heard from it.
     * In the second case the founder must not have heard any node both before and after that node lost its files.
     */
    boolean excusesFounding(Machine founder, RaftStatus status) {
        Set<Integer> given = new HashSet<>(cluster.shape.bootstrapServers(founder.id, founder.voterList));
        status.membership().voters().voters().stream().map(Voter::id).forEach(given::add);
        PeerKnowledge heard = founder.process().peerKnowledge;
        for (int id : given) {
            if (cluster.machine(id).history.holdsHistory() && (!heard.lastHeardBlank(id) || heard.hasSeenALoss())) {
                return false;
            }
        }
        return declare(Kind.FOUNDED_AGAIN);
    }

    private boolean declare(Kind cause) {
        if (kind == null) {
            kind = cause;
            cluster.trace.tell(SimulatedNetwork.CLIENT, "** the history forks, with the excuse " + cause);
            world.coverage.note(cause == Kind.OLD_COPY ? Event.FORKED_BY_OLD_COPY : Event.FOUNDED_AGAIN);
            world.interrupt();
        } else if (cause == Kind.OLD_COPY) {
            kind = cause;
        }
        return true;
    }
}
