package dev.quorate.node.replica.raft;

import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.foundation.settings.Listener;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.foundation.settings.QuorumSettings;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.RaftConfig;
import dev.quorate.raft.RaftConfig.Participation;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.Timeouts;
import dev.quorate.raft.Voter;
import dev.quorate.raft.VoterSet;
import java.util.ArrayList;
import java.util.List;

/** Reads Raft's configuration out of a node's settings. */
public final class RaftConfigs {
    private RaftConfigs() {}

    public static RaftConfig of(NodeSettings settings, ReplicaKey self) {
        QuorumSettings quorum = settings.quorum();
        String listener = settings.listeners().controllerListenerName();
        List<Endpoint> own = new ArrayList<>();
        for (Listener each : settings.listeners().forController()) {
            own.add(endpoint(each.name(), each.advertised()));
        }
        List<Voter> voters = new ArrayList<>();
        quorum.voters().forEach((id, address) -> voters.add(Voter.fixed(id, endpoint(listener, address))));
        List<Endpoint> bootstrapServers = new ArrayList<>();
        for (HostPort address : quorum.bootstrapServers()) {
            bootstrapServers.add(endpoint(listener, address));
        }
        return new RaftConfig(
                self,
                participation(settings),
                listener,
                List.copyOf(own),
                new VoterSet(voters),
                List.copyOf(bootstrapServers),
                timeouts(quorum),
                settings.log().fetchMaxBytes());
    }

    private static Endpoint endpoint(String listener, HostPort address) {
        return new Endpoint(listener, address.host(), address.port());
    }

    private static Participation participation(NodeSettings settings) {
        if (!settings.roles().isController()) {
            return Participation.OBSERVER;
        }
        return settings.quorum().autoJoin() ? Participation.AUTO_JOINING_CONTROLLER : Participation.CONTROLLER;
    }

    private static Timeouts timeouts(QuorumSettings quorum) {
        Timeouts defaults = Timeouts.DEFAULTS;
        Timeouts base = quorum.fetchTimeoutMs().isPresent()
                ? defaults.withFetchMs(quorum.fetchTimeoutMs().getAsInt())
                : defaults;
        return base.withElectionMs(quorum.electionTimeoutMs().orElse(defaults.electionMs()))
                .withElectionBackoffMaxMs(quorum.electionBackoffMaxMs().orElse(defaults.electionBackoffMaxMs()))
                .withRequestMs(quorum.requestTimeoutMs().orElse(defaults.requestMs()))
                .withRetryBackoffMs(quorum.retryBackoffMs().orElse(defaults.retryBackoffMs()));
    }
}
