package dev.quorate.raft.state;

import dev.quorate.raft.ControllerInfo;
import dev.quorate.raft.KnownVoters;
import dev.quorate.raft.QuorumProblem;
import dev.quorate.raft.RaftStore;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Says which sets of voters are majorities.
 *
 * <p>A static quorum's voters come from each node's own settings, which an operator edits one node at a time. Half-way
 * from three voters to five, {2, 3} would be a majority of the old list and {1, 4, 5} of the new. So each node stores
 * the lists that the quorum has agreed on, and needs a majority of every one of them as well as of its own. Only a
 * leader changes the agreed lists: see {@code VoterListChange}.
 */
public final class VoterLists {
    private static final Logger LOG = LoggerFactory.getLogger(VoterLists.class);

    private final LocalReplica self;
    private final ReplicatedLog log;
    private final RaftStore store;
    private final List<Integer> configured;
    private final Map<Integer, List<Integer>> reported = new HashMap<>();
    private KnownVoters known;

    public VoterLists(LocalReplica self, ReplicatedLog log, RaftStore store) {
        this.self = self;
        this.log = log;
        this.store = store;
        configured = List.copyOf(self.config().staticVoters().ids());
        known = store.knownVoters();
    }

    /** The lists as they are stored. A change is durable before any message shows it. */
    public KnownVoters known() {
        return known;
    }

    public void saveAgreedLists(List<List<Integer>> agreed) {
        if (!agreed.equals(known.agreedLists())) {
            save(new KnownVoters(List.copyOf(agreed), known.neverMet()));
        }
    }

    public void saveNeverMet(List<Integer> ids) {
        if (!ids.equals(known.neverMet())) {
            save(new KnownVoters(known.agreedLists(), List.copyOf(ids)));
        }
    }

    private void save(KnownVoters changed) {
        store.saveKnownVoters(changed);
        known = changed;
    }

    /** The list that this node's settings or format give, or none once a dynamic quorum's log has the say. */
    public List<Integer> stated() {
        if (isStatic()) {
            return configured;
        }
        return log.isEmpty() ? self.voters().ids() : List.of();
    }

    /** None in a dynamic quorum, and on a node that has yet to join. */
    public List<List<Integer>> agreed() {
        return isStatic() ? known.agreedLists() : List.of();
    }

    public boolean isChanging() {
        List<List<Integer>> agreed = agreed();
        return agreed.size() > 1 || (agreed.size() == 1 && !agreed.get(0).equals(configured));
    }

    /** For a node that takes part without having been told a list: a founder, or one that only stock Kafka has led. */
    public void agreeToOwnIfNone() {
        if (isStatic() && !configured.isEmpty() && agreed().isEmpty()) {
            saveAgreedLists(List.of(configured));
        }
    }

    /** Takes the lists of the leader in force, or of a voter that vouches for this node. */
    public void adopt(ControllerInfo peer) {
        if (isStatic() && !configured.isEmpty() && !peer.known().agreedLists().isEmpty()) {
            saveAgreedLists(peer.known().agreedLists());
        }
    }

    public boolean isMajority(Collection<Integer> ids) {
        for (List<Integer> list : agreed()) {
            if (2 * countIn(list, ids) <= list.size()) {
                return false;
            }
        }
        return countIn(self.voters().ids(), ids) >= self.voters().majority();
    }

    /** Whether nothing can have been elected or committed without one of these. Half of an even list is enough. */
    public boolean meetsEveryMajority(Collection<Integer> ids) {
        for (List<Integer> list : agreed().isEmpty() ? List.of(self.voters().ids()) : agreed()) {
            if (2 * countIn(list, ids) < list.size()) {
                return false;
            }
        }
        return true;
    }

    /**
     * Whether a candidate needs a majority of the newest list that this node has agreed to. Without this check, voters
     * that have been edited out could go on electing each other with the help of one that stayed.
     */
    public boolean bindsCandidate(@Nullable ControllerInfo candidate) {
        List<List<Integer>> agreed = agreed();
        if (agreed.isEmpty()
                || candidate == null
                || candidate.configuredVoters().isEmpty()) {
            return true;
        }
        List<Integer> newest = agreed.get(agreed.size() - 1);
        return candidate.configuredVoters().equals(newest)
                || candidate.known().agreedLists().contains(newest);
    }

    public void compareWith(ControllerInfo peer) {
        List<Integer> theirs = peer.configuredVoters();
        if (isStatic()
                && configured.contains(peer.nodeId())
                && !theirs.isEmpty()
                && !theirs.equals(configured)
                && !theirs.equals(reported.put(peer.nodeId(), theirs))) {
            LOG.warn(
                    "Node {} has the voters {} in controller.quorum.voters, and this node has {}. Give every"
                            + " controller the same list, restarting one at a time.",
                    peer.nodeId(),
                    theirs,
                    configured);
        }
    }

    public @Nullable QuorumProblem problem() {
        if (!isChanging()) {
            return null;
        }
        List<List<Integer>> earlier = new ArrayList<>(agreed());
        earlier.remove(configured);
        return new QuorumProblem(
                QuorumProblem.Kind.VOTER_LIST_CHANGING,
                "Its controller.quorum.voters has the voters " + configured + ", but the quorum has agreed on "
                        + earlier.get(earlier.size() - 1) + ", so it needs a majority of both. This ends when every"
                        + " voter of one list runs with that list and one of them leads. If the two lists share no"
                        + " majority of the agreed one, go back to it and change fewer voters at a time, or run"
                        + " 'quorate storage recover'.");
    }

    private boolean isStatic() {
        return !log.membership().isDynamic();
    }

    private static int countIn(List<Integer> list, Collection<Integer> ids) {
        int count = 0;
        for (int id : list) {
            count += ids.contains(id) ? 1 : 0;
        }
        return count;
    }
}
