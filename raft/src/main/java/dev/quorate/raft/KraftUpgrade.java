package dev.quorate.raft;

import dev.quorate.raft.VoterChange.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns a static quorum into a dynamic one with the same voters, once each has told this leader its directory. */
final class KraftUpgrade {
    private final Core core;
    private final Map<Integer, Voter> reported = new HashMap<>();

    KraftUpgrade(Core core) {
        this.core = core;
    }

    void remember(Voter voter) {
        reported.put(voter.id(), voter);
    }

    Step stepTo(int version) {
        int current = core.ledger.membership().kraftVersion();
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
        if (core.lists.isChanging()) {
            // The new voter set would drop the earlier list at a stroke.
            return refuse("The voters do not all have the same controller.quorum.voters. Finish that change first.");
        }
        List<Voter> voters = new ArrayList<>();
        for (int id : core.voters().ids()) {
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
