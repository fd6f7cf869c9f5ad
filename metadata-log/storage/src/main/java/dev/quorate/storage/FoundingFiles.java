package dev.quorate.storage;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;

/**
 * The two files through which a blank node that waits for its peers, and an operator who ends that wait, speak to each
 * other. A start deletes both. Consent would otherwise outlive the process that it was meant for, and a start script
 * could give it every time.
 */
final class FoundingFiles {
    private final Layout layout;
    private final Path waiting;
    private final Path consent;

    FoundingFiles(Layout layout) {
        this.layout = layout;
        waiting = layout.root.resolve("quorate-founding-wait");
        consent = layout.root.resolve("quorate-founding-consent");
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
