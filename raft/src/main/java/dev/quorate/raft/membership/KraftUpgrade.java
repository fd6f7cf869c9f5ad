package dev.quorate.raft.membership;

import dev.quorate.raft.ControlRecord;
import dev.quorate.raft.RaftError;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.VersionRange;
import dev.quorate.raft.Voter;
import dev.quorate.raft.VoterSet;
import dev.quorate.raft.membership.VoterChange.Step;
import dev.quorate.raft.state.LocalReplica;
import dev.quorate.raft.state.ReplicatedLog;
import dev.quorate.raft.state.VoterLists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns a static quorum into a dynamic one with the same voters, once each has told this leader its directory. */
final class KraftUpgrade {
    private final LocalReplica self;
    private final ReplicatedLog log;
    private final VoterLists lists;
    private final Map<Integer, Voter> reported = new HashMap<>();

    KraftUpgrade(LocalReplica self, ReplicatedLog log, VoterLists lists) {
        this.self = self;
        this.log = log;
        this.lists = lists;
    }

    void remember(Voter voter) {
        reported.put(voter.id(), voter);
    }

    Step stepTo(int version) {
        int current = log.membership().kraftVersion();
        if (version == current) {
            return new VoterChange.Finish(RaftResponse.Verdict.DONE);
        }
        if (version < current) {
            return refuse("kraft.version cannot be lowered from " + current + ".");
        }
        if (!VersionRange.SUPPORTED.contains(version)) {
            return refuse(
                    "The highest kraft.version that the leader supports is " + VersionRange.SUPPORTED.max() + ".");
        }
        if (lists.isChanging()) {
            // The new voter set would drop the earlier list at a stroke.
            return refuse("The voters do not all have the same controller.quorum.voters. Finish that change first.");
        }
        List<Voter> voters = new ArrayList<>();
        for (int id : self.voters().ids()) {
            Voter voter = reported.get(id);
            if (voter == null || voter.endpoints().isEmpty()) {
                return refuse("Voter " + id + " has not told the leader its directory and address. Check that it is"
                        + " running and has caught up, then try again.");
            }
            if (!voter.kraftVersions().contains(version)) {
                return refuse("Voter " + id + " does not support kraft.version " + version + ". Upgrade it first.");
            }
            voters.add(voter);
        }
        return new VoterChange.Append(
                List.of(new ControlRecord.KRaftVersion(version), new ControlRecord.Voters(new VoterSet(voters))));
    }

    private static Step refuse(String message) {
        return Step.refuse(RaftError.INVALID_UPDATE_VERSION, message);
    }
}
