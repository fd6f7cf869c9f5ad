package dev.quorate.raft;

import dev.quorate.raft.Outbound.Lane;
import java.util.List;

/**
 * Ends an edit of the static voter list under a leader that keeps no agreed lists, and so never runs a {@link
 * VoterListChange}. Its followers would each stay bound to the list that they first knew. Once the voters of those lists
 * were gone, nobody could be elected.
 */
final class StockLeadersList {
    private final Core core;
    private long askAt = Long.MIN_VALUE;
    private boolean answered;

    StockLeadersList(Core core) {
        this.core = core;
    }

    /** Needs no deadline of its own, since a working leader causes a poll several times a second. */
    void poll(Fetcher fetcher) {
        Leadership leadership = fetcher.leadership();
        Endpoint leader = leadership.endpoint();
        if (answered || leader == null || !core.lists.isChanging() || !fetcher.vouchesForLeader()) {
            return;
        }
        if (core.now >= askAt && core.peers.freeAt(leader, Lane.ELECTION) <= core.now) {
            askAt = core.now + core.timeouts.fetchMs();
            core.peers.send(
                    leadership.leaderId(), leader, Lane.ELECTION, new RaftRequest.DescribeQuorum(), this::onReply);
        }
    }

    private void onReply(Reply reply) {
        // A commit in its epoch has put all earlier ones on a majority of the leader's list.
        if (!reply.ok()
                || !(reply.response() instanceof RaftResponse.DescribeQuorum quorum)
                || quorum.leadership().epoch() != core.epoch()
                || quorum.highWatermark() < 0) {
            return;
        }
        answered = true;
        List<Integer> theirs =
                quorum.voters().stream().map(voter -> voter.key().id()).sorted().toList();
        if (reply.senderInfo().controller() == null && theirs.equals(core.lists.stated())) {
            core.memory.saveAgreedLists(List.of(theirs));
        }
    }
}
