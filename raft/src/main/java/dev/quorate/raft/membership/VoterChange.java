package dev.quorate.raft.membership;

import dev.quorate.raft.ControlRecord;
import dev.quorate.raft.RaftError;
import dev.quorate.raft.RaftResponse.Verdict;
import dev.quorate.raft.VoterSet;
import java.util.List;

/** One change of the membership. It is asked for its next step until that is no longer to wait. */
interface VoterChange {
    Step next();

    sealed interface Step {
        static Step refuse(RaftError error, String message) {
            return new Finish(new Verdict(error, message));
        }
    }

    /** {@code reason} is what the operator is told if time runs out. */
    record Wait(long until, String reason) implements Step {}

    record Finish(Verdict verdict) implements Step {}

    record Append(List<ControlRecord> records) implements Step {
        static Append of(VoterSet voters) {
            return new Append(List.of(new ControlRecord.Voters(voters)));
        }
    }

    static Step refuseStatic() {
        return Step.refuse(
                RaftError.UNSUPPORTED_VERSION,
                "The quorum is static, so its voters are fixed by controller.quorum.voters. Upgrade the feature"
                        + " kraft.version to 1 first.");
    }
}
