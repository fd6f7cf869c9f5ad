package dev.quorate.monitor;

import dev.quorate.image.Change;
import dev.quorate.image.ImageChanges;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.Topic;
import dev.quorate.image.record.ClientQuotaRecord;
import dev.quorate.image.record.FeatureLevelRecord;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.HeapRule;
import dev.quorate.node.role.Node;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The last few changes, found by comparing the image with that of a second before. Values are never kept. */
final class RecentChanges {
    private static final long PERIOD_MS = 1000;
    private static final long MAX_LISTED_BYTES = 8 << 20;
    private static final int KEPT = 30;
    private static final int NAMED_OF_A_KIND = 5;

    /** {@code subject} is users' text, and empty where there is none. */
    record Entry(long timestampMs, long offset, String what, String subject) {}

    private final Node node;
    private final Deque<Entry> newestFirst = new ArrayDeque<>();
    private @Nullable WeakReference<MetadataImage> previous;

    /** Keeps {@link #previous} from being collected, if the heap has room for all of it beside its successor. */
    @SuppressWarnings("UnusedVariable")
    private @Nullable MetadataImage kept;

    RecentChanges(Node node) {
        this.node = node;
    }

    void start() {
        node.platform().queries().schedule(PERIOD_MS, () -> {
            look();
            start();
        });
    }

    synchronized List<Entry> entries() {
        return List.copyOf(newestFirst);
    }

    private void look() {
        Committed now = node.replica().committed();
        if (now == null) {
            kept = null;
            return;
        }
        MetadataImage before = previous == null ? null : previous.get();
        if (previous != null && (before == null || now.image().bytesNotIn(before) > MAX_LISTED_BYTES)) {
            add(new Entry(now.timestampMs(), now.endOffset() - 1, "metadata changed", ""));
        } else if (before != null) {
            ImageChanges changes = ImageChanges.between(before, now.image());
            note(now, "feature", changes.features(), FeatureLevelRecord::name);
            note(now, "controller", changes.controllers(), controller -> Integer.toString(controller.controllerId()));
            note(now, "broker", changes.brokers(), broker -> broker.brokerId() + (broker.fenced() ? " (fenced)" : ""));
            note(now, "topic", changes.topics(), Topic::name);
            note(now, "config", changes.configs(), config -> config.resourceName() + ": " + config.name());
            note(now, "quota", changes.quotas(), ClientQuotaRecord::key);
            note(
                    now,
                    "ACL",
                    changes.acls(),
                    entry -> entry.acl().principal() + " on " + entry.acl().resourceName());
            note(now, "credential", changes.scram(), credential -> "");
            note(now, "delegation token", changes.tokens(), token -> "");
        }
        long bytes = now.image().heapBytes();
        previous = new WeakReference<>(now.image());
        kept = bytes <= HeapRule.ofThisProcess().spareBytes(bytes) / 2 ? now.image() : null;
    }

    private <V> void note(Committed at, String kind, List<Change<V>> changes, Function<V, String> subject) {
        if (changes.size() > NAMED_OF_A_KIND) {
            add(new Entry(at.timestampMs(), at.endOffset() - 1, changes.size() + " " + kind + "s changed", ""));
            return;
        }
        for (Change<V> change : changes) {
            String verb = change.before() == null ? " added" : change.after() == null ? " removed" : " changed";
            add(new Entry(at.timestampMs(), at.endOffset() - 1, kind + verb, subject.apply(change.latest())));
        }
    }

    private synchronized void add(Entry entry) {
        newestFirst.push(entry);
        if (newestFirst.size() > KEPT) {
            newestFirst.removeLast();
        }
    }
}
