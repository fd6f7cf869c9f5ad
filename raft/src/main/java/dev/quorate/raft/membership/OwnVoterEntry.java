package dev.quorate.raft.membership;

import dev.quorate.raft.Endpoint;
import dev.quorate.raft.Outbound.Lane;
import dev.quorate.raft.RaftConfig;
import dev.quorate.raft.RaftError;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.Voter;
import dev.quorate.raft.peers.OwnAddress;
import dev.quorate.raft.peers.Peers;
import dev.quorate.raft.repair.DiskStatus;
import dev.quorate.raft.replication.Fetcher;
import dev.quorate.raft.state.Clock;
import dev.quorate.raft.state.LocalReplica;
import dev.quorate.raft.state.ReplicatedLog;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a follower's own entry in the voter set up to date, and asks for one if the node is set to join by itself.
 */
public final class OwnVoterEntry {
    private static final Logger LOG = LoggerFactory.getLogger(OwnVoterEntry.class);
    private static final int JOIN_TIMEOUT_MS = 10_000;
    private static final int MAX_ADDRESS_RETRY_MS = 30_000;

    private final Clock clock;
    private final LocalReplica self;
    private final ReplicatedLog log;
    private final DiskStatus disk;
    private final Peers peers;
    private final OwnAddress ownAddress;
    private int doneInEpoch = -1;
    private long doneAtOffset;
    private boolean hasBeenVoter;
    private long retryAt;
    private int failures;
    private int addressRefusals;
    private @Nullable AddressProbe ownProbe;

    public OwnVoterEntry(
            Clock clock, LocalReplica self, ReplicatedLog log, DiskStatus disk, Peers peers, OwnAddress ownAddress) {
        this.clock = clock;
        this.self = self;
        this.log = log;
        this.disk = disk;
        this.peers = peers;
        this.ownAddress = ownAddress;
    }

    public long poll(Fetcher fetcher) {
        int epoch = fetcher.leadership().epoch();
        long membershipOffset = log.membershipOffset();
        Endpoint leader = fetcher.leadership().endpoint();
        if ((doneInEpoch == epoch && doneAtOffset == membershipOffset)
                || leader == null
                || !knowsCurrentVoters(fetcher)) {
            return Clock.NEVER;
        }
        RaftRequest request = nextRequest(epoch);

        if (request == null) {
            markDone(epoch, membershipOffset);
            return Clock.NEVER;
        }
        if (retryAt > clock.now()) {
            return retryAt;
        }
        if (!peers.isKnownToRunQuorate(fetcher.leadership().leaderId()) && statesNewAddress(request)) {
            // A stock leader takes any address, or any at which something answers. This is the next best check.
            if (ownProbe == null) {
                ownProbe = new AddressProbe(
                        clock, self, peers, ownAddress, self.key(), self.endpointOf(self.ownEntry()), epoch);
            }
            String obstacle = ownProbe.obstacle();
            if (!ownProbe.isDone()) {
                return ownProbe.poll();
            } else if (obstacle != null) {
                ownProbe = null;
                onAddressRefused(obstacle);
                return retryAt;
            }
        }
        // An update is never parked, so it can use a connection that is open already.
        Lane lane = request instanceof RaftRequest.UpdateVoter ? Lane.ELECTION : Lane.ADMIN;
        long dueAt = peers.freeAt(leader, lane);
        if (dueAt > clock.now()) {
            return dueAt;
        }
        peers.send(fetcher.leadership().leaderId(), leader, lane, request, reply -> {
            if (reply.ok() || reply.unsupported()) {
                failures = 0;
                addressRefusals = 0;
                ownAddress.onProbed(/* answered= */ true);
                markDone(epoch, membershipOffset);
            } else if (reply.response().error() == RaftError.INVALID_VOTER_KEY) {
                onAddressRefused("the leader does not find it there");
            } else {
                onRefusal(reply.response());
            }
        });
        return Clock.NEVER;
    }

    private boolean knowsCurrentVoters(Fetcher fetcher) {
        return disk.isIntact()
                && fetcher.logMatches()
                && fetcher.leaderSeemsAlive()
                && log.hasCaughtUp()
                && log.membershipIsCommitted();
    }

    private @Nullable RaftRequest nextRequest(int epoch) {
        boolean dynamic = log.membership().isDynamic();
        Voter entry = self.voters().find(self.id());
        if (self.config().endpoints().isEmpty()) {
            return null;
        }
        if (entry != null && self.isVoter()) {
            hasBeenVoter = true;
            // A static quorum's leader collects these in memory, for the upgrade to a dynamic one.
            return dynamic && self.isUpToDate(entry) ? null : new RaftRequest.UpdateVoter(epoch, self.ownEntry());
        }
        // An operator who removes a running voter means it, so it asks again only after a restart.
        if (!dynamic
                || hasBeenVoter
                || self.config().participation() != RaftConfig.Participation.AUTO_JOINING_CONTROLLER) {
            return null;
        }
        return entry != null
                ? new RaftRequest.RemoveVoter(entry.key(), /* dryRun= */ false)
                // Its acknowledgement may be needed for the commit, and a stock observer would be waiting here.
                : new RaftRequest.AddVoter(
                        self.key(),
                        self.config().endpoints(),
                        JOIN_TIMEOUT_MS,
                        /* ackWhenCommitted= */ false,
                        /* dryRun= */ false);
    }

    private boolean statesNewAddress(RaftRequest request) {
        Voter entry = self.voters().find(self.id());
        return !(request instanceof RaftRequest.RemoveVoter)
                && (entry == null || self.changesAddress(entry, self.ownEntry()));
    }

    /** It asks again, since a name is often published only some time after its node has started. */
    private void onAddressRefused(String obstacle) {
        ownAddress.onProbed(/* answered= */ false);
        retryAt = clock.now() + Math.min(MAX_ADDRESS_RETRY_MS, 250L << Math.min(addressRefusals, 8));
        if (Integer.bitCount(++addressRefusals) == 1) {
            LOG.warn(
                    "Node {} advertises {}, but {}. The voter set does not take that address. Correct"
                            + " advertised.listeners, or make the address reachable from the other controllers.",
                    self.id(),
                    self.endpointOf(self.ownEntry()).address(),
                    obstacle);
        }
    }

    private void markDone(int epoch, long membershipOffset) {
        doneInEpoch = epoch;
        doneAtOffset = membershipOffset;
    }

    private void onRefusal(RaftResponse response) {
        retryAt = clock.now() + 4 * peers.backoffMs(++failures);
        if (response instanceof RaftResponse.Verdict verdict && Integer.bitCount(failures) == 1) {
            LOG.warn(
                    "Node {} could not join the voters yet, and will ask again: {}",
                    self.id(),
                    verdict.message() == null ? verdict.error() : verdict.message());
        }
    }
}
