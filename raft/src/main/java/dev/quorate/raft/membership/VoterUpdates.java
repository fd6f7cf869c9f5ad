package dev.quorate.raft.membership;

import dev.quorate.raft.RaftError;
import dev.quorate.raft.Voter;
import dev.quorate.raft.peers.OwnAddress;
import dev.quorate.raft.peers.Peers;
import dev.quorate.raft.replication.Replicator;
import dev.quorate.raft.state.Clock;
import dev.quorate.raft.state.LocalReplica;
import dev.quorate.raft.state.ReplicatedLog;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the voters, and the leader itself, report of their addresses and versions. A new address is taken only after
 * an {@link AddressProbe}; if that fails, the entry keeps the old one.
 */
final class VoterUpdates {
    private static final Logger LOG = LoggerFactory.getLogger(VoterUpdates.class);
    private static final int OWN_RETRY_MS = 5000;

    private static final class Update {
        final Voter reported;
        /** Null if the address is the entry's. */
        final @Nullable AddressProbe probe;

        boolean recorded;

        Update(Voter reported, @Nullable AddressProbe probe) {
            this.reported = reported;
            this.probe = probe;
        }

        @Nullable
        String obstacle() {
            return probe == null ? null : probe.obstacle();
        }
    }

    private final Clock clock;
    private final LocalReplica self;
    private final ReplicatedLog log;
    private final Peers peers;
    private final OwnAddress ownAddress;
    private final Replicator replicator;

    private final Predicate<Voter> recorder;
    private final Map<Integer, Update> updates = new TreeMap<>();
    private final Map<Integer, Voter> complainedOf = new HashMap<>();
    private boolean anyUnrecorded;
    private long reportOwnAt;

    /** The recorder returns false if it cannot take an entry yet. */
    VoterUpdates(
            Clock clock,
            LocalReplica self,
            ReplicatedLog log,
            Peers peers,
            OwnAddress ownAddress,
            Replicator replicator,
            Predicate<Voter> recorder) {
        this.clock = clock;
        this.self = self;
        this.log = log;
        this.peers = peers;
        this.ownAddress = ownAddress;
        this.replicator = replicator;

        this.recorder = recorder;
    }

    /**
     * Never waits for a probe, since a stock follower does not fetch meanwhile: the voter asks again for the outcome.
     * A stock follower exits on INVALID_REQUEST, so an entry that cannot be used is simply not found.
     */
    RaftError onRequest(Voter reported) {
        Voter entry = entryOf(reported);
        if (entry == null
                || !reported.key().hasDirectory()
                || reported.endpoints().isEmpty()
                || !reported.kraftVersions().contains(log.membership().kraftVersion())) {
            return RaftError.VOTER_NOT_FOUND;
        }
        Update update = updates.get(reported.id());
        if (update == null || !update.reported.equals(reported)) {
            update = begin(entry, reported);
        }
        advance(update);
        if (!update.recorded) {
            return RaftError.REQUEST_TIMED_OUT;
        }
        updates.remove(reported.id());
        return update.obstacle() == null ? RaftError.NONE : RaftError.INVALID_VOTER_KEY;
    }

    long poll() {
        // That a majority has fetched from the announced address is what shows that others can reach it.
        if (clock.now() >= reportOwnAt && replicator.highWatermark() >= 0) {
            reportOwnAt = Clock.NEVER;
            reportOwn();
        }
        long next = Clock.NEVER;
        if (anyUnrecorded) {
            anyUnrecorded = false;
            for (Update update : updates.values()) {
                next = Math.min(next, advance(update));
                anyUnrecorded |= !update.recorded;
            }
        }
        return replicator.highWatermark() >= 0 ? Math.min(next, reportOwnAt) : next;
    }

    private void reportOwn() {
        Voter own = self.ownEntry();
        Voter entry = entryOf(own);
        if (entry == null || own.endpoints().isEmpty() || (log.membership().isDynamic() && self.isUpToDate(entry))) {
            return;
        }
        if (ownAddress.announcesAdvertised() || !self.changesAddress(entry, own)) {
            begin(entry, own);
        } else {
            complain(entry, own, "the other voters could not reach it there");
            begin(entry, withAddressOf(entry, own));
        }
    }

    private Update begin(Voter entry, Voter reported) {
        AddressProbe probe = self.changesAddress(entry, reported)
                ? new AddressProbe(
                        clock,
                        self,
                        peers,
                        ownAddress,
                        reported.key(),
                        self.endpointOf(reported),
                        replicator.leadership().epoch())
                : null;
        Update update = new Update(reported, probe);
        updates.put(reported.id(), update);
        anyUnrecorded = true;
        return update;
    }

    private long advance(Update update) {
        if (update.recorded) {
            return Clock.NEVER;
        }
        if (update.probe != null && !update.probe.isDone()) {
            return update.probe.poll();
        }
        Voter reported = update.reported;
        Voter entry = entryOf(reported);
        String obstacle = update.obstacle();
        if (entry == null) {
            update.recorded = true;
        } else if (obstacle == null) {
            update.recorded = recorder.test(reported);
        } else {
            complain(entry, reported, obstacle);
            update.recorded = recorder.test(withAddressOf(entry, reported));
            if (reported.id() == self.id()) {
                // Its name may simply not have been published yet.
                reportOwnAt = clock.now() + OWN_RETRY_MS;
            }
        }
        return Clock.NEVER;
    }

    private @Nullable Voter entryOf(Voter reported) {
        Voter entry = self.voters().find(reported.id());
        return entry != null && entry.key().names(reported.key()) ? entry : null;
    }

    private static Voter withAddressOf(Voter entry, Voter reported) {
        return new Voter(reported.key(), entry.endpoints(), reported.kraftVersions());
    }

    private void complain(Voter entry, Voter reported, String obstacle) {
        if (!reported.equals(complainedOf.put(reported.id(), reported))) {
            LOG.warn(
                    "Voter {} advertises {}, but {}. It stays listed at {}. Correct its advertised.listeners.",
                    reported.id(),
                    self.endpointOf(reported).address().replaceAll("\\p{Cntrl}", "?"),
                    obstacle,
                    self.endpointOf(entry).address());
        }
    }
}
