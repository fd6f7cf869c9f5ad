package dev.quorate.raft;

import java.util.List;

/** When this node next seeks election. Only the speed of a failover rests on it. */
final class ElectionTimer {
    /** Between voters that notice a failure together: about one round of votes. */
    private static final int STAGGER_MS = 10;
    /** Left to a voter that has a better claim. */
    private static final int HEAD_START_MS = 100;

    private final Core core;
    private long at;
    /** Whether the time is left to others, who may need their disks. The slack is added late, when it is known. */
    private boolean waitsForOthers;

    private long sitsOutUntil;
    private int rounds;

    ElectionTimer(Core core) {
        this.core = core;
    }

    long at() {
        return Math.max(deadline(), sitsOutUntil);
    }

    private long deadline() {
        return waitsForOthers ? at + core.patience.slackMs() : at;
    }

    boolean isDue() {
        return core.now >= at();
    }

    /** For a node with a failing disk, whose longer log would otherwise win it the next election too. */
    void sitOut() {
        sitsOutUntil = core.now + core.timeouts.fetchMs() + 4L * core.timeouts.electionMs();
    }

    /** A leader is, or may be, alive: stand only after this much more silence. */
    void expectLeaderWithin(long ms) {
        waitUntil(core.now + ms + stagger());
    }

    void leaderIsWorking() {
        rounds = 0;
    }

    /** There is no leader: stand at once, after the voters with lower ids. */
    void standSoon() {
        standBy(core.now + stagger());
    }

    /** The leader has stepped down, and this many successors come before this node. */
    void standAfterSuccessors(int ahead) {
        standBy(core.now + ahead * (HEAD_START_MS + core.patience.slackMs()) + stagger());
    }

    void giveWay() {
        waitUntil(Math.max(at, core.now + HEAD_START_MS + stagger()));
    }

    /** Leaves time for one round of votes, this node's or another's. */
    void awaitElection() {
        long ms = core.timeouts.electionMs();
        waitUntil(core.now + ms + core.random.nextLong(ms));
    }

    void beginRound() {
        rounds++;
        awaitElection();
    }

    /** Real votes wait for disks, so on slow ones each round is given longer, until one is long enough. */
    void beginBindingRound() {
        awaitElection();
        at += (long) core.timeouts.electionMs() * Math.min(Math.max(0, rounds - 1), 4);
    }

    /** Real votes that went elsewhere may have made a winner, who cannot say so before its disk has finished. */
    void roundIsLost() {
        standBy(core.now + backoff() + (core.role() instanceof Candidate ? core.patience.slackMs() : 0));
    }

    /** A voter said no, and those who could still say yes may be frozen. */
    void roundIsContested() {
        at = Math.min(at, core.now + 4 * backoff());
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
        long ceiling = Math.min(core.timeouts.electionBackoffMaxMs(), (long) STAGGER_MS << Math.min(rounds, 16));
        return 1 + ceiling / 4 + core.random.nextLong(ceiling / 2 + 1);
    }

    private long stagger() {
        List<Voter> voters = core.voters().voters();
        int rank = 0;
        for (int i = 0; i < voters.size(); i++) {
            int id = voters.get(i).id();
            if (id < core.self.id() && id != core.election().leaderId()) {
                rank++;
            }
        }
        return (long) rank * STAGGER_MS;
    }
}
