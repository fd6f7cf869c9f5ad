package dev.quorate.tools.source;

import dev.quorate.image.codec.RecordCodec;
import dev.quorate.image.record.BrokerRegistrationChangeRecord;
import dev.quorate.image.record.FenceCause;
import dev.quorate.image.record.Origin;
import dev.quorate.node.replica.state.LogReplay;
import dev.quorate.node.role.Committed;
import dev.quorate.raft.ControlRecord;
import dev.quorate.storage.RecordBatch;
import dev.quorate.storage.RecordCursor;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.Progress;
import dev.quorate.tools.cli.Terminal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Replays a log one commit at a time. Its state never holds part of a batch or of a transaction. */
public final class Timeline {
    private final LogFeed feed;
    private final LogReplay replay;
    private final Deque<RecordBatch> unread = new ArrayDeque<>();
    private final List<ControlRecord> controls = new ArrayList<>();
    private Committed state;
    private @Nullable Origin origin;
    private OptionalInt leader = OptionalInt.empty();

    /** The feed continues the given state. */
    public Timeline(Committed start, LogFeed feed) {
        this.feed = feed;
        this.replay = new LogReplay(start);
        this.state = start;
    }

    public Committed state() {
        return state;
    }

    /** The winner of the last election that has been replayed. */
    public OptionalInt leader() {
        return leader;
    }

    /** Throws a {@link CommandException} for an offset that the log has not reached. */
    public void advanceTo(LogPoint point, Terminal terminal) {
        long end = feed.endOffset();
        if (point.isOffset() && point.offset() >= end) {
            throw new CommandException("The metadata here ends at offset " + (end - 1) + ", before " + point.offset()
                    + ". Choose an offset that it holds.");
        }
        replay(point, end, terminal, commit -> {});
    }

    /** Passes on each commit up to the point or the log's present end, whichever comes first. */
    public void replayTo(LogPoint point, Terminal terminal, Consumer<Commit> sink) {
        replay(point, feed.endOffset(), terminal, sink);
    }

    private void replay(LogPoint point, long end, Terminal terminal, Consumer<Commit> sink) {
        long last = Math.min(end - 1, point.offset());
        try (Progress progress = terminal.progress("Reading the metadata log", last - replay.endOffset())) {
            while (replay.endOffset() <= last && fill()) {
                RecordBatch batch = unread.getFirst();
                if (!point.covers(batch.endOffset(), batch.timestampMs())) {
                    return;
                }
                step(sink);
                progress.advance(batch.count());
            }
        }
    }

    /** Waits until a live log has grown, and passes on each commit that has arrived. */
    public void follow(Consumer<Commit> sink) {
        fill();
        while (!unread.isEmpty()) {
            step(sink);
        }
    }

    private boolean fill() {
        if (unread.isEmpty()) {
            unread.addAll(feed.next());
        }
        return !unread.isEmpty();
    }

    private void step(Consumer<Commit> sink) {
        RecordBatch batch = unread.removeFirst();
        replay.apply(batch);
        if (batch.isControl()) {
            batch.controlRecords().forEach(this::note);
        } else if (origin == null) {
            RecordCursor records = batch.records();
            origin =
                    records.next() ? RecordCodec.readAttributed(records.value()).origin() : null;
        }
        Committed visible = replay.visible();
        if (visible.endOffset() == batch.endOffset()) {
            // An election inside a transaction is not the doing of whoever began it, and leads to its abort.
            Origin author = visible.epoch() == state.epoch() || controls.isEmpty() ? origin : null;
            var commit = new Commit(state, visible, author, List.copyOf(controls), fenceCauses(batch, visible));
            state = visible;
            origin = null;
            controls.clear();
            sink.accept(commit);
        }
    }

    /** A fencing is never part of a transaction, so its record is in the batch that makes it visible. */
    @SuppressWarnings("ReferenceEquality") // Images share what has not changed.
    private Map<Integer, FenceCause> fenceCauses(RecordBatch batch, Committed visible) {
        if (batch.isControl() || visible.image().brokers() == state.image().brokers()) {
            return Map.of();
        }
        Map<Integer, FenceCause> causes = new HashMap<>();
        for (RecordCursor records = batch.records(); records.next(); ) {
            if (RecordCodec.read(records.value()) instanceof BrokerRegistrationChangeRecord change
                    && change.fenceCause() != null) {
                causes.put(change.brokerId(), change.fenceCause());
            }
        }
        return causes;
    }

    private void note(ControlRecord record) {
        controls.add(record);
        if (record instanceof ControlRecord.LeaderChange election) {
            leader = OptionalInt.of(election.leaderId());
        }
    }
}
