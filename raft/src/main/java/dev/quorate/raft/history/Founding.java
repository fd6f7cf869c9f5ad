package dev.quorate.raft.history;

import dev.quorate.raft.ControllerInfo;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.Outbound.Lane;
import dev.quorate.raft.QuorumProblem;
import dev.quorate.raft.RaftStore;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.SenderInfo.DiskState;
import dev.quorate.raft.Voter;
import dev.quorate.raft.peers.Peers;
import dev.quorate.raft.peers.Reply;
import dev.quorate.raft.state.Clock;
import dev.quorate.raft.state.LocalReplica;
import dev.quorate.raft.state.VoterLists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A blank voter's wait until it may found a history.
 *
 * <p>An empty directory looks the same at a first start and after a lost disk. If silence counted as "no history", two
 * new disks would found a second log beside the real one whenever its holder is slow to start. So every other voter and
 * bootstrap server must answer that it has none, or the operator must consent while this process waits.
 *
 * <p>Answers from different times do not add up. After one peer has answered, it could found a quorum with another that
 * then loses its disk and answers too. So once all have answered, all are asked again. If the same processes are still
 * empty, then there was a moment at which all were.
 */
public final class Founding {
    private static final Logger LOG = LoggerFactory.getLogger(Founding.class);
    /** Nodes that are started together seldom need longer, and get by without a word in the log or a file. */
    private static final int QUIET_MS = 2000;

    private static final int REMINDER_INTERVAL_MS = 60_000;
    private static final int CONSENT_POLL_MS = 250;
    /** Not 0, or two nodes that hear each other's questions but get no answers would ask without a pause. */
    private static final int PROMPT_RETRY_MS = 2;

    private static final String NO_ANSWER = "has not answered";

    private static final class Peer {
        String finding = NO_ANSWER;
        boolean hasNoHistory;
        /** The second round in which it has said so again. */
        int confirmedIn = -1;

        /** Its last objection came from a running Quorate controller. */
        boolean runsQuorate;

        /** That objection was that it would found a quorum of other voters. */
        boolean wantsOtherVoters;

        int failures;
        long retryAt;

        /** As of the last time that it had no history. */
        @Nullable
        ControllerInfo controller;
    }

    private final Clock clock;
    private final LocalReplica self;
    private final RaftStore store;
    private final VoterLists lists;
    private final Peers peers;

    private final Map<Endpoint, Peer> answers = new HashMap<>();
    private final long quietUntil;
    private List<String> awaited = List.of();
    private List<String> published = List.of();
    private long remindAt;
    private String loggedRemedy = "";
    /** Counts the second rounds that were begun or given up. */
    private int round;

    private boolean confirming;
    private boolean disagreement;
    private boolean consented;
    private boolean over;

    public Founding(Clock clock, LocalReplica self, RaftStore store, VoterLists lists, Peers peers) {
        this.clock = clock;
        this.self = self;
        this.store = store;
        this.lists = lists;
        this.peers = peers;

        quietUntil = clock.now() + QUIET_MS;
    }

    public boolean isOver() {
        return over;
    }

    public long poll() {
        long next = Clock.NEVER;
        List<String> missing = new ArrayList<>();
        List<Endpoint> endpoints = peers.otherNodes();
        boolean allHaveAnswered = true;
        for (Endpoint endpoint : endpoints) {
            allHaveAnswered &= peerAt(endpoint).hasNoHistory;
        }
        if (confirming != allHaveAnswered) {
            confirming = allHaveAnswered;
            round++;
        }
        disagreement = false;
        for (Endpoint endpoint : endpoints) {
            Peer peer = peerAt(endpoint);
            if (confirming ? peer.confirmedIn != round : !peer.hasNoHistory) {
                missing.add(endpoint.address() + " " + peer.finding);
                disagreement |= peer.wantsOtherVoters;
                next = Math.min(next, ask(endpoint, peer));
            }
        }
        awaited = missing;
        over = missing.isEmpty();
        if (!over && clock.now() >= quietUntil) {
            turnToOperator();
        }
        return over ? clock.now() : Math.min(next, Math.max(quietUntil, clock.now() + CONSENT_POLL_MS));
    }

    /** A peer that sends is up, and need not wait out a pause. */
    public void onPeerHeard() {
        for (Peer peer : answers.values()) {
            if (!peer.runsQuorate) {
                peer.retryAt = Math.min(peer.retryAt, clock.now() + PROMPT_RETRY_MS);
            }
        }
    }

    /** Stock Kafka tells how long its log is only when it asks for a vote. */
    public void onEmptyStockCandidate(int id) {
        Voter voter = self.voters().find(id);
        if (voter != null) {
            Peer peer = peerAt(self.endpointOf(voter));
            peer.hasNoHistory = true;
            peer.confirmedIn = round;
        }
    }

    /** The Quorate controllers that have answered that they have no history. */
    public List<ControllerInfo> blankPeers() {
        List<ControllerInfo> blank = new ArrayList<>();
        for (Peer peer : answers.values()) {
            if (peer.hasNoHistory && peer.controller != null) {
                blank.add(peer.controller);
            }
        }
        return blank;
    }

    public List<Integer> absentVoters() {
        List<Integer> absent = new ArrayList<>();
        for (Voter voter : self.otherVoters()) {
            if (!peerAt(self.endpointOf(voter)).hasNoHistory) {
                absent.add(voter.id());
            }
        }
        return absent;
    }

    public @Nullable QuorumProblem problem() {
        return awaited.isEmpty() ? null : new QuorumProblem(QuorumProblem.Kind.AWAITING_PEERS, explanation());
    }

    public void close() {
        publish(List.of());
    }

    private long ask(Endpoint endpoint, Peer peer) {
        long dueAt = Math.max(peer.retryAt, peers.freeAt(endpoint, Lane.ELECTION));
        if (dueAt > clock.now()) {
            return dueAt;
        }
        int askedIn = round;
        peers.send(ReplicaKey.NO_ID, endpoint, Lane.ELECTION, Peers.PROBE, reply -> {
            String objection = whyItMayHaveALog(reply);
            peer.wantsOtherVoters =
                    objection == null && wantsOtherVoters(reply.senderInfo().controller());
            if (peer.wantsOtherVoters) {
                objection = "would found a quorum of the voters "
                        + Objects.requireNonNull(reply.senderInfo().controller())
                                .configuredVoters() + " instead";
            }
            Endpoint twin = objection == null && confirming
                    ? otherNameOf(reply.senderInfo().controller(), endpoint)
                    : null;
            if (twin != null) {
                // It confirms nothing. It is noted all the same, because the stale answer may be the other name's.
                onBlank(peer, reply.senderInfo().controller(), /* askedIn= */ -1);
                objection = "leads to the same node as " + twin.address();
            }
            if (objection == null) {
                onBlank(peer, reply.senderInfo().controller(), askedIn);
            } else {
                peer.runsQuorate = reply.senderInfo().controller() != null;
                peer.finding = objection;
                peer.retryAt = clock.now() + peers.backoffMs(++peer.failures);
            }
        });
        return Clock.NEVER;
    }

    /**
     * Another bootstrap server's name that has led to this process, or null. One of the two names may then be stale, and
     * hide the node that holds the log.
     */
    private @Nullable Endpoint otherNameOf(@Nullable ControllerInfo controller, Endpoint asked) {
        List<Endpoint> names = self.config().bootstrapServers();
        if (controller == null || !names.contains(asked)) {
            return null;
        }
        List<Endpoint> others = peers.otherNodes();
        for (Endpoint name : names) {
            boolean same = self.config().endpoints().contains(name)
                    ? controller.incarnation() == self.incarnation()
                    : others.contains(name) && incarnationOf(peerAt(name).controller) == controller.incarnation();
            if (same && !name.equals(asked)) {
                return name;
            }
        }
        return null;
    }

    private void onBlank(Peer peer, @Nullable ControllerInfo controller, int askedIn) {
        if (peer.hasNoHistory && incarnationOf(controller) != incarnationOf(peer.controller)) {
            // The earlier process may have promised something since its answer, so the second round begins afresh.
            round++;
        }
        peer.hasNoHistory = true;
        peer.controller = controller;
        peer.confirmedIn = askedIn;
        peer.finding = NO_ANSWER;
    }

    private static long incarnationOf(@Nullable ControllerInfo controller) {
        return controller == null ? 0 : controller.incarnation();
    }

    /** Null if the peer has answered that it has none. */
    private static @Nullable String whyItMayHaveALog(Reply reply) {
        int epoch = reply.response().leadership().epoch();
        if (epoch < 0) {
            return reply.describeSilence();
        }
        DiskState diskState = reply.senderInfo().diskState();
        return (diskState == DiskState.UNSTATED ? epoch > 0 : diskState != DiskState.EMPTY) ? "may have a log" : null;
    }

    /** Two nodes that were both formatted with --standalone would each find the other empty, and both found. */
    private boolean wantsOtherVoters(@Nullable ControllerInfo peer) {
        return peer != null
                && !peer.configuredVoters().isEmpty()
                && !peer.configuredVoters().equals(lists.stated());
    }

    private void turnToOperator() {
        publish(awaited);
        consented |= store.foundingConsented();
        if (consented && majorityIsBlank()) {
            LOG.warn(
                    "Node {} founds a new quorum on the operator's word, though {}",
                    self.id(),
                    String.join(", ", awaited));
            over = true;
        } else if (clock.now() >= remindAt || !remedy().equals(loggedRemedy)) {
            loggedRemedy = remedy();
            remindAt = clock.now() + REMINDER_INTERVAL_MS;
            LOG.warn("Node {} is waiting. {}", self.id(), explanation());
        }
    }

    /**
     * Consent is of no use before this. If it were mistaken and ended the wait at once, this node would vote for the
     * first voter that shows a log, though that may lack what committed with the help of this node's lost disk.
     */
    private boolean majorityIsBlank() {
        return self.voters().size() - absentVoters().size() >= self.voters().majority();
    }

    private void publish(List<String> findings) {
        if (!findings.equals(published)) {
            published = findings;
            store.awaitFounding(findings);
        }
    }

    private String explanation() {
        return "Its log is empty, and it founds a quorum of the voters " + lists.stated() + " only when every"
                + " other voter and bootstrap server has answered that it has no log either: "
                + String.join(", ", awaited) + ". " + remedy();
    }

    /** Nodes that disagree all print this, and consent on each of them would found a quorum on each. */
    private String remedy() {

        if (consented && !disagreement) {
            return "It has the operator's word, so start enough of those nodes to make a majority of the voters.";
        }
        return disagreement
                ? "Give these nodes the same controller.quorum.voters. For a dynamic quorum, empty their directories and"
                        + " format them again: all with the same --initial-controllers, or one with --standalone and"
                        + " the others with --no-initial-controllers."
                : "Start those nodes. If this cluster is new and they cannot start yet, run 'quorate storage found -c"
                        + " FILE' on this node, once.";
    }

    private Peer peerAt(Endpoint endpoint) {
        return answers.computeIfAbsent(endpoint, unused -> new Peer());
    }
}
