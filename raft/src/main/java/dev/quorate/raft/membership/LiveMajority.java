package dev.quorate.raft.membership;

import dev.quorate.raft.RaftError;
import dev.quorate.raft.Voter;
import dev.quorate.raft.VoterSet;
import dev.quorate.raft.replication.Progress;
import dev.quorate.raft.replication.Replicator;
import dev.quorate.raft.state.AdaptiveTimeouts;
import dev.quorate.raft.state.Clock;
import java.util.ArrayList;
import java.util.List;

/**
 * Holds back a voter set of which no majority is running. Such a set takes effect when it is appended, and then neither
 * it nor its undoing can commit. The voters are asked afresh, since one may have died since its last fetch.
 */
final class LiveMajority {
    private final Clock clock;
    private final AdaptiveTimeouts adaptive;
    private final Replicator replicator;

    private long round = -1;
    private long deadline;

    LiveMajority(Clock clock, AdaptiveTimeouts adaptive, Replicator replicator) {
        this.clock = clock;
        this.adaptive = adaptive;
        this.replicator = replicator;
    }

    VoterChange.Step appendIfHeld(VoterSet proposed) {
        if (round < 0) {
            round = replicator.askVoters();
            deadline = clock.now() + adaptive.requestMs();
        }
        int live = 0;
        int undecided = 0;
        List<String> absent = new ArrayList<>();
        for (Voter voter : proposed.voters()) {
            // A newcomer has no entry yet, and has just answered a probe of its own.
            Progress progress = replicator.tracker().findVoter(voter.id());
            if (progress == null || progress == replicator.tracker().own() || isLive(progress)) {
                live++;
                continue;
            }
            absent.add("voter " + voter.id() + (progress.inRepair() ? " is in repair" : " is down"));

            if (!progress.inRepair() && !progress.hasFailedRepeatedly(round)) {
                undecided++;
            }
        }
        if (live >= proposed.majority()) {
            return VoterChange.Append.of(proposed);
        }
        String refusal = "The change would leave " + live + " of " + proposed.size()
                + " voters working, which is no majority: " + String.join(", ", absent)
                + ". Bring that back first, or remove the voter that is gone.";
        return undecided > 0 && clock.now() < deadline
                ? new VoterChange.Wait(deadline, refusal)
                : VoterChange.Step.refuse(RaftError.INVALID_REQUEST, refusal);
    }

    private boolean isLive(Progress progress) {
        return progress.hasAccepted(round) && replicator.tracker().isHealthy(progress);
    }
}
