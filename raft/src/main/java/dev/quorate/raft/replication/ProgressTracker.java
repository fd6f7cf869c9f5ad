package dev.quorate.raft.replication;

import dev.quorate.raft.Leadership;
import dev.quorate.raft.RaftError;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.RaftResponse.ReplicaState;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.SenderInfo;
import dev.quorate.raft.Voter;
import dev.quorate.raft.state.Clock;
import dev.quorate.raft.state.LocalReplica;
import dev.quorate.raft.state.ReplicatedLog;
import dev.quorate.raft.state.VoterLists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The leader's table of the {@link Progress} of every voter and observer. */
public final class ProgressTracker {
    /** Observers may come and go under new keys at any rate, and each DescribeQuorum lists them all. */
    public static final int MAX_OBSERVERS = 10_000;

    public static final int MANY_OBSERVERS = 1000;

    private static final int OBSERVER_EXPIRY_MS = 5 * 60_000;
    private static final int OBSERVER_EXPIRY_AMONG_MANY_MS = 30_000;

    private final Clock clock;
    private final LocalReplica self;
    private final ReplicatedLog log;
    private final VoterLists lists;
    private final Progress own;
    /** In order of their last fetch, so that the expired ones are at the front. */
    private final Map<ReplicaKey, Progress> observers = new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);

    private List<Progress> voters = List.of();
    private long[] scratch = new long[0];

    ProgressTracker(Clock clock, LocalReplica self, ReplicatedLog log, VoterLists lists) {
        this.clock = clock;
        this.self = self;
        this.log = log;
        this.lists = lists;
        own = new Progress(self.key());
        own.acceptedRound = Long.MAX_VALUE;
        onVotersChanged();
    }

    public Progress own() {
        return own;
    }

    public List<Progress> voters() {
        return voters;
    }

    void onVotersChanged() {
        List<Progress> previous = voters;
        for (Progress progress : previous) {
            progress.voter = null;
        }
        List<Progress> next = new ArrayList<>();
        for (Voter voter : self.voters().voters()) {
            Progress progress = voter.key().names(self.key()) ? own : takeProgress(voter.key(), previous);
            progress.key = voter.key();
            progress.voter = voter;
            next.add(progress);
        }
        voters = next;
        scratch = new long[next.size()];
    }

    /** A static voter's progress is not carried into an upgrade: it may have come from another directory. */
    private Progress takeProgress(ReplicaKey key, List<Progress> previous) {
        Progress fresh = new Progress(key);
        for (Progress progress : previous) {
            if (progress.key.equals(key)) {
                return progress;
            } else if (progress.key.id() == key.id()) {
                fresh.lastFetchMs = progress.lastFetchMs;
                fresh.lastFetchWallMs = progress.lastFetchWallMs;
                fresh.controller = progress.controller;
                fresh.shownOffset = progress.shownOffset;
            }
        }
        Progress observed = observers.remove(key);
        return observed == null ? fresh : observed;
    }

    /** Notes that a replica has been heard from. Null for an anonymous one. */
    @Nullable
    Progress onContact(ReplicaKey replica, SenderInfo senderInfo) {
        if (replica.id() < 0 || replica.equals(self.key())) {
            return null;
        }
        Progress progress = findVoter(replica.id());
        if (progress == null || progress == own || !progress.key.names(replica)) {
            progress = observers.computeIfAbsent(replica, Progress::new);
            progress.lastFetchMs = clock.now();
            expireObservers();
        }
        progress.lastFetchMs = clock.now();
        progress.lastFetchWallMs = clock.wallMs();
        progress.inRepair = senderInfo.diskState().inRepair();
        return progress;
    }

    public @Nullable Progress findVoter(int id) {
        for (int i = 0; i < voters.size(); i++) {
            if (voters.get(i).key.id() == id) {
                return voters.get(i);
            }
        }
        return null;
    }

    /** Of the observers that this key names, the one that fetched last. */
    public @Nullable Progress findObserver(ReplicaKey key) {
        Progress found = null;
        for (Progress progress : observers.values()) {
            if (key.names(progress.key)) {
                found = progress;
            }
        }
        return found;
    }

    /** The greatest value that a majority of the voters has reached. A leader that was removed is not one of them. */
    long majorityValue(ToLongFunction<Progress> value) {
        for (int i = 0; i < scratch.length; i++) {
            scratch[i] = value.applyAsLong(voters.get(i));
        }
        Arrays.sort(scratch);
        long reached = scratch[(scratch.length - 1) / 2];
        if (lists.isChanging()) {
            for (List<Integer> list : lists.agreed()) {
                reached = Math.min(reached, majorityValueAmong(list, value));
            }
        }
        return reached;
    }

    /** When the leader last heard from a majority, of which it is one if it is a voter. */
    public long majorityHeardAt() {
        own.lastFetchMs = clock.now();
        return majorityValue(progress -> progress.lastFetchMs);
    }

    /** How much of the log a majority has on disk. */
    public long majorityEndOffset() {
        return majorityValue(progress -> progress.endOffset);
    }

    public boolean leaderIsVoter() {
        return own.voter != null;
    }

    /** A voter that this node's settings leave out has reached nothing. */
    private long majorityValueAmong(List<Integer> ids, ToLongFunction<Progress> value) {
        long[] values = new long[ids.size()];
        for (int i = 0; i < values.length; i++) {
            Progress progress = findVoter(ids.get(i));
            values[i] = progress == null ? -1 : value.applyAsLong(progress);
        }
        Arrays.sort(values);
        return values[(values.length - 1) / 2];
    }

    /** Recent enough to count as alive. A stock follower is silent for half a second at a time. */
    public long recently() {
        return clock.now() - Math.max(1000, self.timeouts().fetchMs());
    }

    /** The other voters, best first: those that can stand, then by the length of their logs. */
    public List<Voter> successors(int preferredId) {
        List<Progress> others = new ArrayList<>(voters);
        others.remove(own);
        others.sort(Comparator.<Progress, Boolean>comparing(progress -> progress.key.id() != preferredId)
                .thenComparing(progress -> !isHealthy(progress))
                .thenComparingLong(progress -> -progress.endOffset)
                .thenComparingLong(progress -> -progress.lastFetchMs));
        List<Voter> successors = new ArrayList<>();
        for (Progress progress : others) {
            successors.add(Objects.requireNonNull(progress.voter));
        }
        return successors;
    }

    /** Whether it is running and not in repair. */
    public boolean isHealthy(Progress progress) {
        return !progress.inRepair && progress.fetchedSince(recently());
    }

    RaftResponse describe(Leadership leadership, long highWatermark) {
        expireObservers();
        long wallMs = clock.wallMs();
        List<ReplicaState> voterStates = new ArrayList<>();
        for (Progress progress : voters) {
            voterStates.add(describe(progress, wallMs));
        }
        List<ReplicaState> observerStates = new ArrayList<>();
        if (own.voter == null) {
            observerStates.add(describe(own, wallMs));
        }
        for (Progress progress : observers.values()) {
            observerStates.add(describe(progress, wallMs));
        }
        observerStates.sort(Comparator.comparingInt(state -> state.key().id()));
        return new RaftResponse.DescribeQuorum(
                RaftError.NONE, leadership, highWatermark, voterStates, observerStates, self.voters());
    }

    private ReplicaState describe(Progress progress, long wallMs) {
        if (progress == own) {
            // The whole log, synced or not: a repair must reach everything that anyone may have acknowledged.
            return new ReplicaState(own.key, log.endOffset(), wallMs, wallMs, /* inRepair= */ false);
        }
        return new ReplicaState(
                progress.key,
                progress.endOffset,
                progress.lastFetchWallMs,
                progress.lastCaughtUpMs < 0
                        ? -1
                        : progress.lastFetchWallMs - (progress.lastFetchMs - progress.lastCaughtUpMs),
                progress.inRepair);
    }

    private void expireObservers() {
        Iterator<Progress> oldestFirst = observers.values().iterator();
        while (oldestFirst.hasNext() && hasExpired(oldestFirst.next())) {
            oldestFirst.remove();
        }
    }

    private boolean hasExpired(Progress observer) {
        int expiryMs = observers.size() > MANY_OBSERVERS ? OBSERVER_EXPIRY_AMONG_MANY_MS : OBSERVER_EXPIRY_MS;
        return observers.size() > MAX_OBSERVERS || !observer.fetchedSince(clock.now() - expiryMs);
    }
}
