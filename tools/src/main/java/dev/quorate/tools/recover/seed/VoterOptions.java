package dev.quorate.tools.recover.seed;

import dev.quorate.image.MetadataVersion;
import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.replica.raft.RaftConfigs;
import dev.quorate.node.role.Committed;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.VersionRange;
import dev.quorate.raft.Voter;
import dev.quorate.raft.VoterSet;
import dev.quorate.storage.Uuids;
import dev.quorate.tools.cli.CommandException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Option;

/** A mixin: who votes in the quorum that a seed founds. */
final class VoterOptions {
    private static final String FLAG = "--voters";

    @Option(
            names = FLAG,
            paramLabel = "ID@HOST:PORT",
            split = ",",
            description = "The voters of a dynamic quorum, at their new addresses. Default: this node alone."
                    + " A static quorum takes them from controller.quorum.voters.")
    private List<String> listed = new ArrayList<>();

    boolean isGiven() {
        return !listed.isEmpty();
    }

    /** Whether the new quorum keeps its voters in the log. One that did so before always does. */
    boolean isDynamic(NodeSettings settings, Committed state) {
        if (state.kraftVersion() > 0) {
            return true;
        }
        if (!settings.quorum().voters().isEmpty()) {
            if (!listed.isEmpty()) {
                throw new CommandException("The quorum is static, so controller.quorum.voters names its voters. Drop "
                        + FLAG + ", and write the new addresses into that setting on every node.");
            }
            return false;
        }
        if (!state.image().metadataVersion().isAtLeast(MetadataVersion.V3_9_IV0)) {
            throw new CommandException("metadata.version " + state.image().metadataVersion()
                    + " is too old for a dynamic quorum. List the voters in controller.quorum.voters.");
        }
        return true;
    }

    VoterSet fixed(NodeSettings settings) {
        return RaftConfigs.of(settings, ReplicaKey.of(settings.nodeId())).staticVoters();
    }

    /** A voter keeps its directory id where that is known, since a node that is also a broker has registered it. */
    VoterSet dynamic(SeedTarget target, VoterSet old) {
        NodeSettings settings = target.settings();
        var random = new SecureRandom();
        List<Voter> voters = new ArrayList<>();
        (listed.isEmpty() ? Map.of(settings.nodeId(), advertised(settings)) : parse(settings))
                .forEach((id, endpoints) -> {
                    Voter before = old.find(id);
                    var key = id == settings.nodeId()
                            ? new ReplicaKey(id, target.directoryId())
                            : before == null ? ReplicaKey.of(id) : before.key();
                    voters.add(new Voter(
                            key.hasDirectory() ? key : new ReplicaKey(id, Uuids.random(random)),
                            endpoints,
                            VersionRange.SUPPORTED));
                });
        return new VoterSet(voters);
    }

    private static List<Endpoint> advertised(NodeSettings settings) {
        return RaftConfigs.of(settings, ReplicaKey.of(settings.nodeId())).endpoints();
    }

    private Map<Integer, List<Endpoint>> parse(NodeSettings settings) {
        Map<Integer, List<Endpoint>> voters = new TreeMap<>();
        for (String item : listed) {
            String[] parts = item.strip().split("@", 2);
            if (parts.length < 2 || !parts[0].matches("\\d{1,9}")) {
                throw new CommandException(FLAG + " has '" + item + "'. Write ID@HOST:PORT.");
            }
            List<Endpoint> endpoints = List.of(endpoint(settings, HostPort.parseRemote(parts[1], FLAG)));
            if (voters.containsValue(endpoints) || voters.put(Integer.valueOf(parts[0]), endpoints) != null) {
                throw new CommandException(
                        FLAG + " repeats the id or the address of '" + item + "'. Give each voter its own.");
            }
        }
        return voters;
    }

    private static Endpoint endpoint(NodeSettings settings, HostPort address) {
        return new Endpoint(settings.listeners().controllerListenerName(), address.host(), address.port());
    }
}
