package dev.quorate.tools.storage;

import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.replica.raft.RaftConfigs;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.VersionRange;
import dev.quorate.raft.Voter;
import dev.quorate.raft.VoterSet;
import dev.quorate.storage.Uuids;
import dev.quorate.tools.cli.CommandException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A mixin: how a new controller takes its place in a dynamic quorum. With no flag, the quorum is static. */
public final class QuorumOptions {
    private static final String INITIAL = "--initial-controllers";
    private static final String FLAGS = "--standalone, " + INITIAL + " or --no-initial-controllers";

    @Option(
            names = {"-s", "--standalone"},
            description = "Make this controller the only voter of a new dynamic quorum.")
    private boolean standalone;

    @Option(
            names = {"-I", INITIAL},
            paramLabel = "ID@HOST:PORT:DIRECTORY,...",
            description = "The voters of a new dynamic quorum. Give every one of them the same list.")
    private @Nullable String initialControllers;

    @Option(
            names = {"-N", "--no-initial-controllers"},
            description = "This node will join a dynamic quorum that exists.")
    private boolean joining;

    public boolean isDynamic() {
        return standalone || joining || initialControllers != null;
    }

    /**
     * The first voters, or none, once the flags are found to fit the settings.
     *
     * @param freshDirectoryId for this node, if the flags name none
     */
    public VoterSet initialVoters(NodeSettings settings, UUID freshDirectoryId) {
        boolean isStatic = !settings.quorum().voters().isEmpty();
        if ((standalone ? 1 : 0) + (joining ? 1 : 0) + (initialControllers != null ? 1 : 0) > 1) {
            throw new CommandException("These flags exclude each other. Give only one of " + FLAGS + ".");
        }
        if (settings.roles().isController() && !isStatic && !isDynamic()) {
            throw new CommandException("controller.quorum.voters is not set, so the quorum is dynamic. Say how this"
                    + " controller starts, with " + FLAGS + ".");
        }
        if (isStatic && (standalone || initialControllers != null)) {
            throw new CommandException(
                    "controller.quorum.voters makes the quorum static, but the flags make it dynamic."
                            + " Drop the flag, or replace that setting with controller.quorum.bootstrap.servers.");
        }
        if (initialControllers != null) {
            return parse(initialControllers, settings.listeners().controllerListenerName());
        }
        return standalone ? alone(settings, freshDirectoryId) : VoterSet.EMPTY;
    }

    private static VoterSet alone(NodeSettings settings, UUID directoryId) {
        if (!settings.roles().isController()) {
            throw new CommandException("Only a controller can be a voter. Drop --standalone, or change process.roles.");
        }
        var self = new ReplicaKey(settings.nodeId(), directoryId);
        return new VoterSet(
                List.of(new Voter(self, RaftConfigs.of(settings, self).endpoints(), VersionRange.SUPPORTED)));
    }

    private static VoterSet parse(String list, String listener) {
        List<Voter> voters = new ArrayList<>();
        Set<Object> seen = new HashSet<>();
        for (String item : list.split(",", -1)) {
            Voter voter = parseVoter(item.strip(), listener);
            if (!seen.add(voter.id()) || !seen.add(voter.key().directory())) {
                throw new CommandException(INITIAL + " repeats the id or the directory of '" + item.strip()
                        + "'. Give each voter its own.");
            }
            voters.add(voter);
        }
        return new VoterSet(voters);
    }

    private static Voter parseVoter(String item, String listener) {
        int at = item.indexOf('@');
        int lastColon = item.lastIndexOf(':');
        try {
            ReplicaKey key = new ReplicaKey(
                    Integer.parseInt(item.substring(0, Math.max(at, 0))), Uuids.parse(item.substring(lastColon + 1)));
            if (key.id() < 0 || !key.hasDirectory() || lastColon < at) {
                throw new IllegalArgumentException("not a voter");
            }
            HostPort address = HostPort.parseRemote(item.substring(at + 1, lastColon), INITIAL);
            return new Voter(
                    key, List.of(new Endpoint(listener, address.host(), address.port())), VersionRange.SUPPORTED);
        } catch (IllegalArgumentException e) {
            throw new CommandException(
                    INITIAL + " has '" + item
                            + "'. Write ID@HOST:PORT:DIRECTORY, with a directory id from `quorate storage random-uuid`.",
                    e);
        }
    }
}
