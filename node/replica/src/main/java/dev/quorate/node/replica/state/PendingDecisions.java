package dev.quorate.node.replica.state;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.record.AbortTransactionRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.Origin;
import dev.quorate.image.record.PartitionChangeRecord;
import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.loop.LatencyHistogram;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import dev.quorate.node.role.HeapRule;
import dev.quorate.node.role.Proposal;
import dev.quorate.node.role.Replica;
import dev.quorate.storage.RecordBatch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The decisions that the active controller has made in one epoch and that wait for the log, with the head image that
 * includes them all. Each decision is made on the head, so that it need not wait for those before it to commit.
 *
 * <p>The data batches of an epoch commit in the order proposed, with none missing, so the oldest decision's image is
 * published without replaying them. Were a batch ever matched to another's decision, this node would acknowledge a write
 * that the log lacks, and snapshot an image that no other node has. So each match is checked, and a mismatch stops the
 * node.
 */
final class PendingDecisions {
    /** Past this, proposals wait. Each decision also holds on to the parts of the image that it copied. */
    static final long MAX_UNCOMMITTED_BYTES =
            Math.min(16 << 20, HeapRule.ofThisProcess().heapBytes() / 16);

    /** Encoding answers that weigh this much takes about as long as waking another thread. */
    static final long SMALL_ANSWER_BYTES = 64 * 1024;

    private static final int IMAGE_BYTES_PER_DECISION = 2048;

    /** So few records copy so little of the image that finding out how much is not worth the time. */
    private static final int FEW_RECORDS = 8;

    private record Reply<R>(Proposal<R> proposal, R value) {
        void send(long endOffset) {
            proposal.complete(value, endOffset);
        }
    }

    /**
     * @param checksums of its batches, folded in order, so that their bytes need not be kept
     * @param earliestOffset the offset that the decision was told; Raft's own records may push it later
     */
    private record Write(
            MetadataImage image,
            int batches,
            long checksums,
            long earliestOffset,
            long bytes,
            long decidedNanos,
            boolean isStep,
            @Nullable Reply<?> reply) {}

    /** A decision that wrote nothing, made when {@code writesBefore} writes had been proposed. */
    private record Read(long number, long writesBefore, long bytes, Reply<?> reply) {}

    private final int epoch;
    private final LogReplay log;
    private final RaftPort raft;
    private final BatchEncoder encoder;
    private final Clock clock;
    private final LatencyHistogram commits;
    private final LongConsumer whenConfirmed;
    private final Replica.Gate gate;

    private final Deque<Write> writes = new ArrayDeque<>();
    private final Deque<Read> reads = new ArrayDeque<>();
    private final List<RecordBatch> partlyCommitted = new ArrayList<>();
    private final Deque<Reply<?>> settled = new ArrayDeque<>();
    private final LongJobs jobs;
    private MetadataImage head;
    private long uncommittedRecords;
    private long uncommittedBytes;
    private long unsentReadBytes;
    private long committedWrites;
    private long lastRead;
    private long lastConfirmedRead;

    /** @param whenConfirmed brings a read's number back to {@link #confirmed}, from the Raft loop */
    PendingDecisions(
            int epoch,
            LogReplay log,
            RaftPort raft,
            BatchEncoder encoder,
            Clock clock,
            LatencyHistogram commits,
            HeapRule heap,
            Replica.Gate gate,
            LongConsumer whenConfirmed) {
        this.jobs = new LongJobs(heap);
        this.gate = gate;
        this.epoch = epoch;
        this.log = log;
        this.raft = raft;
        this.encoder = encoder;
        this.clock = clock;
        this.commits = commits;
        this.whenConfirmed = whenConfirmed;
        head = log.settledImage();
        if (log.inTransaction()) {
            // The last leader left a transaction open. Our records would become part of it, and never be visible.
            var abort = Decision.of(List.of(new AbortTransactionRecord("Its leader was replaced")), true);
            append(head, encoder.encode(abort, MetadataVersion.LATEST, null, clock.wallMs()), 0, false, null);
        }
    }

    int epoch() {
        return epoch;
    }

    boolean isFull() {
        return uncommittedBytes + unsentReadBytes >= MAX_UNCOMMITTED_BYTES;
    }

    /** Whether the next commit or confirmation may complete a large change, or release a large answer. */
    boolean hasLongWorkAhead() {
        return !partlyCommitted.isEmpty() || unsentReadBytes > SMALL_ANSWER_BYTES;
    }

    <R> void decide(Proposal<R> proposal) {
        decide(proposal, null);
    }

    boolean hasStepToTake() {
        return jobs.hasTurn(isFull());
    }

    void takeStep() {
        if (hasStepToTake()) {
            resume(jobs.next());
        }
    }

    private <R> void resume(LongJobs.Job<R> job) {
        decide(job.proposal(), job.rest());
    }

    private <R> void decide(Proposal<R> proposal, Decision.@Nullable Rest<R> resumed) {
        Decision.Rest<R> rest = resumed;
        try {
            long wallMs = clock.wallMs();
            var state = new Head(head, nextOffset(), log.kraftVersion(), wallMs, clock.monotonicMs());
            Decision<R> decision = resumed == null ? proposal.decide(state) : resumed.decide(state);
            rest = decision.rest();
            if (!decision.records().isEmpty()) {
                write(proposal, decision, wallMs);
            } else if (rest == null && proposal.isRead()) {
                validate(proposal, decision.validated());
                read(new Reply<>(proposal, decision.reply()));
            }
            if (rest != null) {
                jobs.add(new LongJobs.Job<>(proposal, rest), resumed != null);
            }
        } catch (RuntimeException e) {
            if (rest != null) {
                rest.abandon();
            }
            proposal.failWith(e);
        }
    }

    private void validate(Proposal<?> proposal, List<? extends MetadataRecord> records) {
        Origin origin = records.isEmpty() || !gate.mayRefuse(head) ? null : proposal.origin();
        if (origin != null) {
            gate.admit(origin, head, head.apply(records));
        }
    }

    private <R> void write(Proposal<R> proposal, Decision<R> decision, long wallMs) {
        // Replayed first, so that a record that no node could replay never enters the log.
        MetadataImage next = head.apply(decision.records());
        Origin origin = proposal.origin();
        if (origin != null) {
            gate.admit(origin, head, next);
        }
        List<RecordBatch> batches = encoder.encode(decision, next.features().metadataVersion(), origin, wallMs);
        if (decision.rest() == null) {
            long replaced = changesManyPartitions(decision.records()) ? head.bytesNotIn(next) : 0;
            append(next, batches, replaced, false, new Reply<>(proposal, decision.reply()));
        } else {
            jobs.stepProposed();
            append(next, batches, 0, true, null);
        }
    }

    /** Such a record is short, but may copy a whole chunk of partitions. */
    private static boolean changesManyPartitions(List<? extends MetadataRecord> records) {
        return records.size() > FEW_RECORDS && records.get(0) instanceof PartitionChangeRecord;
    }

    private long nextOffset() {
        return log.endOffset() + uncommittedRecords;
    }

    /** @param replacedBytes what the older images keep alive, beside the new one, until this decision commits */
    private void append(
            MetadataImage next,
            List<RecordBatch> batches,
            long replacedBytes,
            boolean isStep,
            @Nullable Reply<?> reply) {
        long earliestOffset = nextOffset();
        long checksums = 0;
        long bytes = IMAGE_BYTES_PER_DECISION + replacedBytes;
        for (RecordBatch batch : batches) {
            bytes += batch.sizeInBytes();
            checksums = fold(checksums, batch);
            uncommittedRecords += batch.endOffset() - batch.baseOffset();
        }
        head = next;
        uncommittedBytes += bytes;
        writes.add(new Write(
                next, batches.size(), checksums, earliestOffset, bytes, clock.monotonicNanos(), isStep, reply));
        raft.append(epoch, batches);
    }

    private <R> void read(Reply<R> reply) {
        long number = ++lastRead;
        // Asked first, so that the voters answer while a large reply is weighed.
        raft.confirmLeadership(epoch, () -> whenConfirmed.accept(number));
        long bytes = reply.proposal().weigh(reply.value());
        unsentReadBytes += bytes;
        reads.add(new Read(number, committedWrites + writes.size(), bytes, reply));
    }

    /** Takes the next committed data batch, which is one of ours. */
    void committed(RecordBatch batch) {
        check(batch.epoch() == epoch, "only batches of its own epoch commit under an active controller", batch);
        check(!writes.isEmpty(), "every batch that commits was proposed", batch);
        Write oldest = writes.element();
        long expectedOffset = partlyCommitted.isEmpty()
                ? log.endOffset()
                : partlyCommitted.get(partlyCommitted.size() - 1).endOffset();
        check(batch.baseOffset() == expectedOffset, "a decision's batches continue the log without a gap", batch);
        check(batch.baseOffset() >= oldest.earliestOffset(), "no decision lands before the offset it was told", batch);
        partlyCommitted.add(batch);
        if (partlyCommitted.size() < oldest.batches()) {
            return;
        }
        long checksums = 0;
        for (RecordBatch part : partlyCommitted) {
            checksums = fold(checksums, part);
            uncommittedRecords -= part.endOffset() - part.baseOffset();
        }
        check(checksums == oldest.checksums(), "the batches that commit are the oldest decision's, in order", batch);
        partlyCommitted.clear();
        writes.remove();
        uncommittedBytes -= oldest.bytes();
        check(writes.isEmpty() == (uncommittedRecords == 0), "uncommitted records belong to waiting decisions", batch);
        committedWrites++;
        if (oldest.isStep()) {
            jobs.stepCommitted();
        }
        commits.record(clock.monotonicNanos() - oldest.decidedNanos());
        log.adopt(oldest.image(), batch);
        if (oldest.reply() != null) {
            settled.add(oldest.reply());
        }
    }

    private static long fold(long checksums, RecordBatch next) {
        return 31 * checksums + next.checksum();
    }

    /** Stays on in production, so it builds no message unless the rule is broken. */
    private void check(boolean holds, String rule, RecordBatch batch) {
        if (!holds) {
            throw new IllegalStateException("Invariant of the active controller broken: " + rule + ". In epoch " + epoch
                    + ", at offset " + log.endOffset() + " with " + writes.size() + " decisions waiting, it was given "
                    + batch);
        }
    }

    /** A confirmation also covers the reads before its own, since they were decided earlier still. */
    void confirmed(long readNumber) {
        lastConfirmedRead = Math.max(lastConfirmedRead, readNumber);
    }

    /**
     * Sends the replies that are safe now. A read must wait for two things.
     *
     * <p>What it saw must have committed. It was decided on the head image, so otherwise a client could be told of a
     * topic that the next leader has never heard of.
     *
     * <p>This node must be known to have led after the read, by a confirmation or because a later write committed.
     * Otherwise a leader that had been replaced without knowing it would answer from an image that lacks its successor's
     * writes.
     */
    void release(long endOffset) {
        for (Read read = reads.peek(); read != null; read = reads.peek()) {
            boolean confirmed = read.number() <= lastConfirmedRead;
            if (committedWrites < read.writesBefore() + (confirmed ? 0 : 1)) {
                break;
            }
            unsentReadBytes -= read.bytes();
            settled.add(reads.remove().reply());
        }
        for (Reply<?> reply = settled.poll(); reply != null; reply = settled.poll()) {
            reply.send(endOffset);
        }
    }

    /** Ends the epoch: catches the replay up with what did commit, and returns the proposals left without an answer. */
    List<Proposal<?>> abandon() {
        partlyCommitted.forEach(log::apply);
        List<Proposal<?>> unanswered = jobs.abandon();
        for (Write write : writes) {
            if (write.reply() != null) {
                unanswered.add(write.reply().proposal());
            }
        }
        for (Read read : reads) {
            unanswered.add(read.reply().proposal());
        }
        return unanswered;
    }
}
