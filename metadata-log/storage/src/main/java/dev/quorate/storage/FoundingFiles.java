package dev.quorate.storage;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;

/**
 * The two files through which a blank node that waits for its peers, and an operator who ends that wait, speak to each
 * other. A start deletes both. Consent would otherwise outlive the process that it was meant for, and a start script
 * could give it every time.
 */
public final class FoundingFiles {
    private final Layout layout;
    private final Path waiting;
    private final Path consent;

    FoundingFiles(Layout layout) {
        this.layout = layout;
        waiting = layout.root.resolve("quorate-founding-wait");
        consent = layout.root.resolve("quorate-founding-consent");
    }

    /** The operator's side, for the node whose metadata directory this is. */
    public static FoundingFiles of(Disk disk, Path directory, int nodeId) {
        Layout layout = new Layout(disk, directory);
        MetaProperties.require(layout).requireNode(nodeId, layout.root);
        return new FoundingFiles(layout);
    }

    /**
     * Whom the node is waiting for, each in a phrase.
     *
     * @throws StorageException unless a process is running on the directory and waiting
     */
    public List<String> awaitedPeers() {
        byte[] content = layout.readSmall(waiting);
        // The lock is tried only now, since holding it for a moment could fail a node that is just starting.
        if (content == null || !layout.isInUse()) {
            throw StorageException.refused(
                    layout.root,
                    "no running node is waiting here to found a quorum",
                    "run this only after the node's log has asked for it, and never from a start script");
        }
        return new String(content, StandardCharsets.UTF_8).lines().toList();
    }

    /** Ends the wait, if it is still for the peers that the operator was shown. */
    public void consent(List<String> shown) {
        if (!awaitedPeers().equals(shown)) {
            throw StorageException.refused(
                    layout.root, "what the node hears from its peers has changed meanwhile", "run this again");
        }
        // A rename fails if the wait has just ended, where a new file would be left lying about.
        layout.disk.rename(waiting, consent);
    }

    void announce(List<String> unanswered) {
        layout.replace(waiting, (String.join("\n", unanswered) + "\n").getBytes(StandardCharsets.UTF_8));
    }

    boolean hasConsent() {
        return layout.disk.exists(consent);
    }

    void clear() {
        for (Path file : List.of(consent, waiting)) {
            if (layout.disk.exists(file)) {
                layout.disk.delete(file);
            }
        }
    }
}
