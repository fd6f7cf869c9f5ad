package dev.quorate.raft;

import dev.quorate.raft.Outbound.Lane;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A follower's care for its own entry in the voter set: it keeps the entry current, and asks for one if it should. */
final class Enrolment {
    private static final Logger LOG = LoggerFactory.getLogger(Enrolment.class);
    private static final int JOIN_TIMEOUT_MS = 10_000;
    private static final int MAX_ADDRESS_RETRY_MS = 30_000;

    private final Core core;
    private int settledEpoch = -1;
    private long settledOffset;
    private boolean hasBeenVoter;
    private long retryAt;
    private int failures;
    private int addressRefusals;
    private @Nullable AddressProbe ownProbe;

    Enrolment(Core core) {
        this.core = core;
    }

    long poll(Fetcher fetcher) {
        long membershipOffset = core.ledger.memberships.latestOffset();
        Endpoint leader = fetcher.leadership().endpoint();
        if ((settledEpoch == core.epoch() && settledOffset == membershipOffset)
                || leader == null
                || !knowsCurrentVoters(fetcher)) {
            return Core.NEVER;
        }
        RaftRequest request = nextRequest();
        int epoch = core.epoch();
        if (request == null) {
            settle(epoch, membershipOffset);
            return Core.NEVER;
        }
        if (retryAt > core.now) {
            return retryAt;
        }
        if (!core.peers.isKnownToRunQuorate(fetcher.leadership().leaderId()) && statesNewAddress(request)) {
            // A stock leader takes any address, or any at which something answers. This is the next best check.
            if (ownProbe == null) {
                ownProbe = new AddressProbe(core, core.self, core.endpointOf(core.ownEntry()));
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
        long dueAt = core.peers.freeAt(leader, lane);
        if (dueAt > core.now) {
            return dueAt;
        }
        core.peers.send(fetcher.leadership().leaderId(), leader, lane, request, reply -> {
            if (reply.ok() || reply.unsupported()) {
                failures = 0;
                addressRefusals = 0;
                core.ownAddress.onProbed(/* answered= */ true);
                settle(epoch, membershipOffset);
            } else if (reply.response().error() == RaftError.INVALID_VOTER_KEY) {
                onAddressRefused("the leader does not find it there");
            } else {
                onRefusal(reply.response());
            }
        });
        return Core.NEVER;
    }

    private boolean knowsCurrentVoters(Fetcher fetcher) {
        return core.fitness.mayVote()
                && fetcher.logMatches()
                && fetcher.leaderSeemsAlive()
                && core.ledger.hasCaughtUp()
                && core.ledger.membershipIsCommitted();
    }

    private @Nullable RaftRequest nextRequest() {
        boolean dynamic = core.ledger.membership().isDynamic();
        Voter entry = core.voters().find(core.self.id());
        if (core.config.endpoints().isEmpty()) {
            return null;
        }
        if (entry != null && core.isVoter()) {
            hasBeenVoter = true;
            // A static quorum's leader collects these in memory, for the upgrade to a dynamic one.
            return dynamic && core.isUpToDate(entry)
                    ? null
                    : new RaftRequest.UpdateVoter(core.epoch(), core.ownEntry());
        }
        // An operator who removes a running voter means it, so it asks again only after a restart.
        if (!dynamic
                || hasBeenVoter
                || core.config.participation() != RaftConfig.Participation.AUTO_JOINING_CONTROLLER) {
            return null;
        }
        return entry != null
                ? new RaftRequest.RemoveVoter(entry.key(), /* dryRun= */ false)
                // Its acknowledgement may be needed for the commit, and a stock observer would be waiting here.
                : new RaftRequest.AddVoter(
                        core.self,
                        core.config.endpoints(),
                        JOIN_TIMEOUT_MS,
                        /* ackWhenCommitted= */ false,
                        /* dryRun= */ false);
    }

    private boolean statesNewAddress(RaftRequest request) {
        Voter entry = core.voters().find(core.self.id());
        return !(request instanceof RaftRequest.RemoveVoter)
                && (entry == null || OwnAddress.moves(core, entry, core.ownEntry()));
    }

    /** It asks again, since a name is often published only some time after its node has started. */
    private void onAddressRefused(String obstacle) {
        core.ownAddress.onProbed(/* answered= */ false);
        retryAt = core.now + Math.min(MAX_ADDRESS_RETRY_MS, 250L << Math.min(addressRefusals, 8));
        if (Integer.bitCount(++addressRefusals) == 1) {
            LOG.warn(
                    "Node {} advertises {}, but {}. The voter set does not take that address. Correct"
                            + " advertised.listeners, or make the address reachable from the other controllers.",
                    core.self.id(),
                    core.endpointOf(core.ownEntry()).address(),
                    obstacle);
        }
    }

    private void settle(int epoch, long membershipOffset) {
        settledEpoch = epoch;
        settledOffset = membershipOffset;
    }

    private void onRefusal(RaftResponse response) {
        retryAt = core.now + 4 * core.peers.backoffMs(++failures);
        if (response instanceof RaftResponse.Verdict verdict && Integer.bitCount(failures) == 1) {
            LOG.warn(
                    "Node {} could not join the voters yet, and will ask again: {}",
                    core.self.id(),
                    verdict.message() == null ? verdict.error() : verdict.message());
        }
    }
}
