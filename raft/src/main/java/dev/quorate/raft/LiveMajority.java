package dev.quorate.raft;

import java.util.ArrayList;
import java.util.List;

/**
 * Holds back a voter set of which no majority is running. Such a set takes effect when it is appended, and then neither
 * it nor its undoing can commit. The voters are asked afresh, since one may have died since its last fetch.
 */
final class LiveMajority {
    private final Core core;
    private final Leader leader;
    private long round = -1;
    private long deadline;

    LiveMajority(Core core, Leader leader) {
        this.core = core;
        this.leader = leader;
    }

    VoterChange.Step appendIfHeld(VoterSet proposed) {
        if (round < 0) {
            round = leader.announcer.nextRound();
            deadline = core.now + core.patience.requestMs();
        }
        int live = 0;
        int undecided = 0;
        List<String> absent = new ArrayList<>();
        for (Voter voter : proposed.voters()) {
            // A newcomer has no entry yet, and has just answered a probe of its own.
            Progress progress = leader.roster.findVoter(voter.id());
            if (progress == null || progress == leader.roster.own() || isLive(progress)) {
                live++;
                continue;
            }
            absent.add("voter " + voter.id() + (progress.inRepair ? " is in repair" : " is down"));
            // One failure may be no more than an idle connection that was closed.
            if (!progress.inRepair && (progress.failedRound < round || progress.failedAnnouncements < 2)) {
                undecided++;
            }
        }
        if (live >= proposed.majority()) {
            return VoterChange.Append.of(proposed);
        }
        String refusal = "The change would leave " + live + " of " + proposed.size()
                + " voters working, which is no majority: " + String.join(", ", absent)
                + ". Bring that back first, or remove the voter that is gone.";
        return undecided > 0 && core.now < deadline
                ? new VoterChange.Wait(deadline, refusal)
                : VoterChange.Step.refuse(RaftError.INVALID_REQUEST, refusal);
    }

    private boolean isLive(Progress progress) {
        return progress.acceptedRound >= round && leader.roster.isFit(progress);
    }
}
