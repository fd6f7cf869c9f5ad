package dev.quorate.node.foundation.settings;

import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** Everything that a node is told at start. Reading it checks it: a bad value throws {@link SettingsException}. */
public record NodeSettings(
        int nodeId,
        Roles roles,
        DirectorySettings directories,
        ListenerSettings listeners,
        QuorumSettings quorum,
        LogSettings log,
        ControllerSettings controller,
        BrokerSettings broker,
        ConnectionSettings connections,
        AuthorizerSettings authorizer,
        RawSettings raw) {

    /** Reads a properties file; {@code overrides} win over it. */
    public static NodeSettings load(Path file, Map<String, String> overrides) {
        var values = new TreeMap<>(SettingsFile.read(file));
        values.putAll(overrides);
        return of(values);
    }

    public static NodeSettings of(Map<String, String> values) {
        var raw = new RawSettings(ConfigProviders.resolve(values));
        SettingsAudit.check(raw);
        Roles roles = Roles.read(raw);
        int nodeId = nodeId(raw);
        QuorumSettings quorum = QuorumSettings.read(raw);
        quorum.checkFor(nodeId, roles);
        return new NodeSettings(
                nodeId,
                roles,
                DirectorySettings.read(raw, roles),
                new ListenerReader(raw, roles, quorum.voters().get(nodeId)).read(),
                quorum,
                LogSettings.read(raw),
                ControllerSettings.read(raw),
                BrokerSettings.read(raw),
                ConnectionSettings.read(raw),
                AuthorizerSettings.read(raw),
                raw);
    }

    private static int nodeId(RawSettings raw) {
        int brokerId = raw.intValue("broker.id", -1, -1);
        int nodeId = raw.intValue("node.id", brokerId, 0);
        if (nodeId < 0) {
            throw new SettingsException(
                    "node.id is not set. Set it to a number that no other node in the cluster has.");
        }
        if (brokerId >= 0 && brokerId != nodeId) {
            throw new SettingsException(
                    "node.id is " + nodeId + " but broker.id is " + brokerId + ". Remove broker.id.");
        }
        return nodeId;
    }
}
