package dev.quorate.node.replica.state;

import dev.quorate.node.role.Decision;
import dev.quorate.node.role.HeapRule;
import dev.quorate.node.role.Proposal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The proposals of one epoch that are between two steps, and whose turn it is. */
final class LongJobs {
    /** A step keeps 3 MiB alive at worst, and a tenth of that as a rule. */
    private static final long HEAP_BYTES_PER_STEP = 32 * HeapRule.MIB;

    /** Enough to decide one step while another is on its way to the voters and a third is being synced. */
    private static final int LEAST_STEPS_IN_FLIGHT = 3;

    /** More steps share more syncs, but any other write commits only after those that are ahead of it. */
    private static final int MOST_STEPS_IN_FLIGHT = 12;

    record Job<R>(Proposal<R> proposal, Decision.Rest<R> rest) {}

    private final Deque<Job<?>> urgent = new ArrayDeque<>();
    private final Deque<Job<?>> ordinary = new ArrayDeque<>();
    private final long maxStepsInFlight;
    private int stepsInFlight;

    LongJobs(HeapRule heap) {
        maxStepsInFlight =
                Math.min(MOST_STEPS_IN_FLIGHT, Math.max(LEAST_STEPS_IN_FLIGHT, heap.heapBytes() / HEAP_BYTES_PER_STEP));
    }

    /** @param begun whether the job has had a turn. An ordinary one then keeps it: only one may hold half an answer. */
    void add(Job<?> job, boolean begun) {
        if (job.rest().isUrgent()) {
            urgent.addLast(job);
        } else if (begun) {
            ordinary.addFirst(job);
        } else {
            ordinary.addLast(job);
        }
    }

    /** @param isFull whether new proposals must wait. Urgent steps do not, or clients could keep a broker unfenced. */
    boolean hasTurn(boolean isFull) {
        return stepsInFlight < maxStepsInFlight && (!urgent.isEmpty() || (!isFull && !ordinary.isEmpty()));
    }

    Job<?> next() {
        return urgent.isEmpty() ? ordinary.remove() : urgent.remove();
    }

    void stepProposed() {
        stepsInFlight++;
    }

    void stepCommitted() {
        stepsInFlight--;
    }

    List<Proposal<?>> abandon() {
        List<Proposal<?>> unanswered = new ArrayList<>();
        while (!urgent.isEmpty() || !ordinary.isEmpty()) {
            Job<?> job = next();
            job.rest().abandon();
            unanswered.add(job.proposal());
        }
        return unanswered;
    }
}
