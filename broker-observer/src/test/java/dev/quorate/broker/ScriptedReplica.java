package dev.quorate.broker;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.node.foundation.settings.Listener;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.Proposal;
import dev.quorate.node.role.Replica;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** A replica whose commits the test makes. */
public final class ScriptedReplica implements Replica {
    private record Waiter(long endOffset, CompletableFuture<Committed> reached) {}

    private final List<Listener> listeners = new ArrayList<>();
    private final List<Waiter> waiters = new ArrayList<>();
    private Committed committed;

    public void commit(List<? extends MetadataRecord> records) {
        publish(records, committed == null);
    }

    public void installSnapshotWith(MetadataRecord... records) {
        publish(List.of(records), true);
    }

    private void publish(List<? extends MetadataRecord> records, boolean skippedHistory) {
        Committed before = Objects.requireNonNullElse(committed, Committed.NOTHING);
        committed = new Committed(before.image().apply(records), before.endOffset() + records.size(), 1, 0, 0);
        listeners.forEach(listener -> listener.onCommitted(committed, skippedHistory));
        releaseWaiters();
    }

    private void releaseWaiters() {
        for (Waiter waiter : List.copyOf(waiters)) {
            if (committed != null && committed.endOffset() >= waiter.endOffset) {
                waiter.reached.complete(committed);
            }
        }
    }

    @Override
    public Committed committed() {
        return committed;
    }

    @Override
    public MetadataImage credentials() {
        return committed.image();
    }

    @Override
    public void guardWith(Gate gate) {}

    @Override
    public void addListener(Listener listener) {
        listeners.add(listener);
    }

    @Override
    public CompletableFuture<Committed> reach(long endOffset) {
        var waiter = new Waiter(endOffset, new CompletableFuture<>());
        waiters.add(waiter);
        releaseWaiters();
        return waiter.reached;
    }

    @Override
    public boolean isActive() {
        return false;
    }

    @Override
    public <R> void propose(Proposal<R> proposal) {
        throw new AssertionError("A broker proposes nothing");
    }

    @Override
    public <R> void proposeSmall(Proposal<R> proposal) {
        propose(proposal);
    }
}
