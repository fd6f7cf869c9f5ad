package dev.quorate.raft.election;

import dev.quorate.raft.Voter;
import dev.quorate.raft.state.AdaptiveTimeouts;
import dev.quorate.raft.state.Clock;
import dev.quorate.raft.state.LocalReplica;
import java.util.List;
import java.util.random.RandomGenerator;

/** When this node next seeks election. Only the speed of a failover rests on it. */
public final class ElectionTimer {
    /** Between voters that notice a failure together: about one round of votes. */
    private static final int STAGGER_MS = 10;
    /** Left to a voter that has a better claim. */
    private static final int HEAD_START_MS = 100;

    private final Clock clock;
    private final LocalReplica self;
    private final QuorumState quorumState;
    private final AdaptiveTimeouts adaptive;
    private final RandomGenerator random;
    private long at;
    /** Whether the time is left to others, who may need their disks. The slack is added late, when it is known. */
    private boolean waitsForOthers;

    private long staysOutUntil;
    private long givingWaySince = Clock.NEVER;
    private int rounds;

    public ElectionTimer(
            Clock clock,
            LocalReplica self,
            QuorumState quorumState,
            AdaptiveTimeouts adaptive,
            RandomGenerator random) {
        this.clock = clock;
        this.self = self;
        this.quorumState = quorumState;
        this.adaptive = adaptive;
        this.random = random;
    }

    long at() {
        return Math.max(deadline(), staysOutUntil);
    }

    private long deadline() {
        return waitsForOthers ? at + adaptive.slackMs() : at;
    }

    boolean isDue() {
        return clock.now() >= at();
    }

    /** For a node with a failing disk, whose longer log would otherwise win it the next election too. */
    void stayOutOfNextElection() {
        staysOutUntil =
                clock.now() + self.timeouts().fetchMs() + 4L * self.timeouts().electionMs();
    }

    /** A leader is, or may be, alive: stand only after this much more silence. */
    void expectLeaderWithin(long ms) {
        givingWaySince = Clock.NEVER;
        waitUntil(clock.now() + ms + stagger());
    }

    void leaderIsWorking() {
        rounds = 0;
    }

    /** There is no leader: stand at once, after the voters with lower ids. */
    void standSoon() {
        standBy(clock.now() + stagger());
    }

    /** The leader has stepped down, and this many successors come before this node. */
    void standAfterSuccessors(int ahead) {
        standBy(clock.now() + ahead * (HEAD_START_MS + adaptive.slackMs()) + stagger());
    }

    /**
     * Leaves time to a voter that was granted a pre-vote, but not again and again. One that cannot reach a majority asks
     * more often than a slack runs out, and would keep this node from ever standing.
     */
    void giveWay() {
        givingWaySince = Math.min(givingWaySince, clock.now());
        if (clock.now() - givingWaySince <= self.timeouts().electionMs()) {
            waitUntil(Math.max(at, clock.now() + HEAD_START_MS + stagger()));
        }
    }

    /** Leaves time for one round of votes, this node's or another's. */
    void awaitElection() {
        givingWaySince = Clock.NEVER;
        long ms = self.timeouts().electionMs();
        waitUntil(clock.now() + ms + random.nextLong(ms));
    }

    void beginRound() {
        rounds++;
        awaitElection();
    }

    /** Real votes wait for disks, so on slow ones each round is given longer, until one is long enough. */
    void beginBindingRound() {
        awaitElection();
        at += (long) self.timeouts().electionMs() * Math.min(Math.max(0, rounds - 1), 4);
    }

    /** Real votes that went elsewhere may have made a winner, who cannot say so before its disk has finished. */
    void roundIsLost(boolean preVote) {
        standBy(clock.now() + backoff() + (preVote ? 0 : adaptive.slackMs()));
    }

    /** A voter said no, and those who could still say yes may be frozen. */
    void roundIsContested() {
        at = Math.min(at, clock.now() + 4 * backoff());
    }

    private void waitUntil(long time) {
        at = time;
        waitsForOthers = true;
    }

    private void standBy(long time) {
        at = Math.min(deadline(), time);
        waitsForOthers = false;
    }

    private long backoff() {
        long ceiling = Math.min(self.timeouts().electionBackoffMaxMs(), (long) STAGGER_MS << Math.min(rounds, 16));
        return 1 + ceiling / 4 + random.nextLong(ceiling / 2 + 1);
    }

    private long stagger() {
        List<Voter> voters = self.voters().voters();
        int rank = 0;
        for (int i = 0; i < voters.size(); i++) {
            int id = voters.get(i).id();
            if (id < self.id() && id != quorumState.election().leaderId()) {
                rank++;
            }
        }
        return (long) rank * STAGGER_MS;
    }
}
