package dev.quorate.raft.state;

import dev.quorate.raft.ControlRecord;
import dev.quorate.raft.LoggedControl;
import dev.quorate.raft.Membership;
import dev.quorate.raft.VoterSet;
import java.util.ArrayList;
import java.util.List;

/**
 * The voter sets that the log holds. The newest is in force, committed or not, and truncation undoes it.
 *
 * <p>If a set came into force only at its commit, a voter that had not heard of the commit could still count votes by
 * the set before it after the leader had begun the next change. Those two sets may have majorities that share no
 * voter.
 */
final class MembershipLog {
    /** The offset of whatever precedes the log: the settings, or the zero checkpoint. */
    private static final long BEFORE_LOG = -1;

    private record Entry(long offset, Membership membership) {}

    private final Entry configured;
    private final List<Entry> entries = new ArrayList<>();

    MembershipLog(VoterSet staticVoters) {
        configured = new Entry(BEFORE_LOG, new Membership(0, staticVoters));
    }

    void reset(List<LoggedControl> records) {
        entries.clear();
        entries.add(configured);
        for (LoggedControl logged : records) {
            append(logged.offset(), logged.record());
        }
    }

    void append(long offset, ControlRecord record) {
        if (record instanceof ControlRecord.Voters voters) {
            entries.add(new Entry(offset, new Membership(latest().kraftVersion(), voters.voters())));
        } else if (record instanceof ControlRecord.KRaftVersion version) {
            entries.add(new Entry(offset, new Membership(version.version(), latest().voters())));
        }
    }

    void truncateTo(long endOffset) {
        while (latestOffset() >= endOffset) {
            entries.remove(entries.size() - 1);
        }
    }

    Membership latest() {
        return entries.get(entries.size() - 1).membership();
    }

    long latestOffset() {
        return entries.get(entries.size() - 1).offset();
    }

    Membership at(long endOffset) {
        int index = entries.size() - 1;
        while (index > 0 && entries.get(index).offset() >= endOffset) {
            index--;
        }
        return entries.get(index).membership();
    }
}
