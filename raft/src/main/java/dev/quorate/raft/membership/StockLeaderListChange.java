package dev.quorate.raft.membership;

import dev.quorate.raft.Endpoint;
import dev.quorate.raft.Leadership;
import dev.quorate.raft.Outbound.Lane;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.peers.Peers;
import dev.quorate.raft.peers.Reply;
import dev.quorate.raft.replication.Fetcher;
import dev.quorate.raft.state.Clock;
import dev.quorate.raft.state.LocalReplica;
import dev.quorate.raft.state.VoterLists;
import java.util.List;
import java.util.function.IntSupplier;

/**
 * Ends an edit of the static voter list under a leader that keeps no agreed lists, and so never runs a {@link
 * VoterListChange}. Its followers would each stay bound to the list that they first knew. Once the voters of those lists
 * were gone, nobody could be elected.
 */
public final class StockLeaderListChange {
    private final Clock clock;
    private final LocalReplica self;
    private final VoterLists lists;
    private final Peers peers;
    private final IntSupplier currentEpoch;
    private long askAt = Long.MIN_VALUE;
    private boolean answered;

    public StockLeaderListChange(
            Clock clock, LocalReplica self, VoterLists lists, Peers peers, IntSupplier currentEpoch) {
        this.clock = clock;
        this.self = self;
        this.lists = lists;
        this.peers = peers;
        this.currentEpoch = currentEpoch;
    }

    /** Needs no deadline of its own, since a working leader causes a poll several times a second. */
    public void poll(Fetcher fetcher) {
        Leadership leadership = fetcher.leadership();
        Endpoint leader = leadership.endpoint();
        if (answered || leader == null || !lists.isChanging() || !fetcher.hasRecentAnswer()) {
            return;
        }
        if (clock.now() >= askAt && peers.freeAt(leader, Lane.ELECTION) <= clock.now()) {
            askAt = clock.now() + self.timeouts().fetchMs();
            peers.send(leadership.leaderId(), leader, Lane.ELECTION, new RaftRequest.DescribeQuorum(), this::onReply);
        }
    }

    private void onReply(Reply reply) {
        // A commit in its epoch has put all earlier ones on a majority of the leader's list.
        if (!reply.ok()
                || !(reply.response() instanceof RaftResponse.DescribeQuorum quorum)
                || quorum.leadership().epoch() != currentEpoch.getAsInt()
                || quorum.highWatermark() < 0) {
            return;
        }
        answered = true;
        List<Integer> theirs =
                quorum.voters().stream().map(voter -> voter.key().id()).sorted().toList();
        if (reply.senderInfo().controller() == null && theirs.equals(lists.stated())) {
            lists.saveAgreedLists(List.of(theirs));
        }
    }
}
