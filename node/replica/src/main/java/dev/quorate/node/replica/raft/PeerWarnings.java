package dev.quorate.node.replica.raft;

import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs a lasting problem with a peer once, not on every retry. For the Raft loop only. */
final class PeerWarnings {
    private static final int MAX_REMEMBERED = 1000;
    private static final Logger LOG = LoggerFactory.getLogger(PeerWarnings.class);

    private final Map<String, String> lastByPeer = new HashMap<>();

    void about(String peer, String problem) {
        if ((lastByPeer.size() < MAX_REMEMBERED || lastByPeer.containsKey(peer))
                && !problem.equals(lastByPeer.put(peer, problem))) {
            LOG.warn("{}: {}", peer, problem);
        }
    }

    boolean isEmpty() {
        return lastByPeer.isEmpty();
    }

    void clear(String peer) {
        if (lastByPeer.remove(peer) != null) {
            LOG.info("{} answers again", peer);
        }
    }

    static String otherCluster(String theirs, String ours) {
        return "it belongs to cluster " + theirs + ", and this node to " + ours
                + ". Correct the controllers' addresses, or format the stray node with the right cluster id.";
    }
}
