package dev.quorate.tools.shell;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.QuotaEntity;
import dev.quorate.image.record.UserScramCredentialRecord;
import dev.quorate.tools.cli.Fields;
import dev.quorate.tools.describe.Describe;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What lies under {@code /config}: configs, quotas and the existence of SCRAM credentials. */
final class ConfigTree {
    private final MetadataImage image;

    ConfigTree(MetadataImage image) {
        this.image = image;
    }

    TreeNode root() {
        return TreeNode.folder(Map.of(
                "topics", TreeNode.folder(() -> MetadataTree.topicNames(image), this::topic),
                "brokers", resources(ConfigRecord.BROKER),
                "groups", resources(ConfigRecord.GROUP),
                "client-metrics", resources(ConfigRecord.CLIENT_METRICS),
                "users", TreeNode.lazyFolder(this::users),
                "clients", quotas(QuotaEntity.CLIENT_ID),
                "ips", quotas(QuotaEntity.IP)));
    }

    private @Nullable TreeNode topic(String name) {
        return image.topics().byName(name) == null ? null : resource(ConfigRecord.TOPIC, name);
    }

    private TreeNode resources(byte type) {
        return TreeNode.lazyFolder(children -> {
            Map<String, TreeNode> sorted = new TreeMap<>();
            image.configs().forEach(type, (name, configs) -> sorted.put(TreeNode.encode(name), resource(type, name)));
            children.putAll(sorted);
        });
    }

    private TreeNode resource(byte type, String name) {
        return TreeNode.leaf(() -> config(Describe.configs(type, image.configs().of(type, name))));
    }

    private TreeNode quotas(String type) {
        return TreeNode.lazyFolder(children ->
                quotasOf(type).forEach((name, fields) -> children.put(name, TreeNode.leaf(() -> config(fields)))));
    }

    /** The quotas of the entities that are of this type alone, by encoded name. */
    private Map<String, Fields> quotasOf(String type) {
        Map<String, Fields> byName = new TreeMap<>();
        image.quotas().forEach((entity, values) -> {
            QuotaEntity.Part part = entity.part(type);
            if (part != null && entity.parts().size() == 1) {
                byName.put(TreeNode.encode(part.name()), Describe.quotas(values));
            }
        });
        return byName;
    }

    /** A user's quotas and credentials share one map, and the quotas of that user's clients lie below it. */
    private void users(Map<String, TreeNode> children) {
        Map<String, Fields> users = quotasOf(QuotaEntity.USER);
        for (UserScramCredentialRecord credential : image.scram().all()) {
            users.computeIfAbsent(TreeNode.encode(credential.name()), name -> new Fields())
                    .withAll(Describe.scram(credential));
        }
        Map<String, Map<String, TreeNode>> clientsByUser = new HashMap<>();
        image.quotas().forEach((entity, values) -> {
            QuotaEntity.Part user = entity.part(QuotaEntity.USER);
            QuotaEntity.Part client = entity.part(QuotaEntity.CLIENT_ID);
            if (user != null && client != null) {
                String name = TreeNode.encode(user.name());
                users.putIfAbsent(name, new Fields());
                clientsByUser
                        .computeIfAbsent(name, absent -> new HashMap<>())
                        .put(TreeNode.encode(client.name()), TreeNode.leaf(() -> config(Describe.quotas(values))));
            }
        });
        users.forEach((name, fields) -> {
            Map<String, TreeNode> clients = clientsByUser.get(name);
            TreeNode below = TreeNode.folder(clients == null ? Map.of() : Map.of("clients", TreeNode.folder(clients)));
            children.put(name, below.withData(() -> config(fields)));
        });
    }

    private static Fields config(Fields values) {
        return MetadataTree.version(1).with("config", values);
    }
}
