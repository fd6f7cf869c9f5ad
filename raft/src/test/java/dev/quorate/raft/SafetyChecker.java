package dev.quorate.raft;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks Raft's safety properties at the moment that each could break. Log matching is checked by the log itself. */
final class SafetyChecker {
    private final Map<Integer, Integer> leaders = new HashMap<>();
    private @Nullable Entry committed;
    private int commitEpoch;

    /** For scenarios that found a second history on purpose. */
    boolean suspended;

    int elections() {
        return leaders.size();
    }

    long committedOffset() {
        return committed == null ? 0 : committed.endOffset();
    }

    List<String> committedValues() {
        return Entry.values(committed);
    }

    void onElected(TestNode node, int epoch) {
        require(leaders.put(epoch, node.id) == null, "Epoch " + epoch + " was won twice");
        require(
                epoch < commitEpoch || Entry.find(node.log.last(), committedOffset() - 1) == committed,
                "Node " + node.id + " leads epoch " + epoch + " without everything that was committed");
    }

    void onLeadership(TestNode node, Leadership leadership) {
        require(
                !leadership.hasLeader() || leaders.getOrDefault(leadership.epoch(), node.id) == leadership.leaderId(),
                "Node " + node.id + " believes in a leader that epoch " + leadership.epoch() + " did not have");
    }

    void onCommit(TestNode node, long offset) {
        Entry theirs = Entry.find(node.log.last(), offset - 1);
        long common = Math.min(offset, committedOffset()) - 1;
        require(
                theirs != null && Entry.find(theirs, common) == Entry.find(committed, common),
                "Node " + node.id + " commits other records below offset " + offset);
        if (offset > committedOffset()) {
            committed = theirs;
            commitEpoch = node.status().leadership().epoch();
        }
    }

    void onRead(TestNode leader, long committedBeforeRead) {
        long last = committedBeforeRead - 1;
        require(
                Entry.find(leader.log.last(), last) == Entry.find(committed, last),
                "Node " + leader.id + " confirmed a stale read");
    }

    void onFatal(TestNode node, String message) {
        require(false, "Node " + node.id + " stopped: " + message);
    }

    private void require(boolean holds, String complaint) {
        if (!holds && !suspended) {
            throw new AssertionError(complaint);
        }
    }
}
