package dev.quorate.simulation;

import dev.quorate.raft.ReplicaKey;
import java.util.HashMap;
import java.util.Map;

/** What one process could know of the other controllers' disks, from the messages that have reached it. */
final class PeerKnowledge {
    /** A sender as it was when it sent. */
    record Sender(ReplicaKey key, int lossesOfFiles, boolean blank) {
        static Sender of(Machine machine) {
            return new Sender(machine.key(), machine.history.lossesOfFiles(), !machine.history.holdsHistory());
        }
    }

    private final Map<Integer, Sender> last = new HashMap<>();
    private boolean seenALoss;

    void onMessage(Sender sender) {
        Sender before = last.put(sender.key().id(), sender);
        seenALoss |= before != null && before.lossesOfFiles() != sender.lossesOfFiles();
    }

    boolean lastHeardBlank(int id) {
        Sender sender = last.get(id);
        return sender != null && sender.blank();
    }

    boolean hasSeenALoss() {
        return seenALoss;
    }
}
