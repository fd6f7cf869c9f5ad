package dev.quorate.tools.shell;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.QuotaEntity;
import dev.quorate.image.record.UserScramCredentialRecord;
import dev.quorate.tools.audit.Describe;
import dev.quorate.tools.audit.Fields;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What lies under {@code /config}: configs, quotas and the existence of SCRAM credentials. */
final class ConfigZnodes {
    private final MetadataImage image;

    ConfigZnodes(MetadataImage image) {
        this.image = image;
    }

    Entry root() {
        return Entry.folder(Map.of(
                "topics", Entry.folder(() -> Znodes.topicNames(image), this::topic),
                "brokers", resources(ConfigRecord.BROKER),
                "groups", resources(ConfigRecord.GROUP),
                "client-metrics", resources(ConfigRecord.CLIENT_METRICS),
                "users", Entry.lazyFolder(this::users),
                "clients", quotas(QuotaEntity.CLIENT_ID),
                "ips", quotas(QuotaEntity.IP)));
    }

    private @Nullable Entry topic(String name) {
        return image.topics().byName(name) == null ? null : resource(ConfigRecord.TOPIC, name);
    }

    private Entry resources(byte type) {
        return Entry.lazyFolder(children -> {
            Map<String, Entry> sorted = new TreeMap<>();
            image.configs().forEach(type, (name, configs) -> sorted.put(Entry.encode(name), resource(type, name)));
            children.putAll(sorted);
        });
    }

    private Entry resource(byte type, String name) {
        return Entry.leaf(() -> config(Describe.configs(type, image.configs().of(type, name))));
    }

    private Entry quotas(String type) {
        return Entry.lazyFolder(children ->
                quotasOf(type).forEach((name, fields) -> children.put(name, Entry.leaf(() -> config(fields)))));
    }

    /** The quotas of the entities that are of this type alone, by encoded name. */
    private Map<String, Fields> quotasOf(String type) {
        Map<String, Fields> byName = new TreeMap<>();
        image.quotas().forEach((entity, values) -> {
            QuotaEntity.Part part = entity.part(type);
            if (part != null && entity.parts().size() == 1) {
                byName.put(Entry.encode(part.name()), Describe.quotas(values));
            }
        });
        return byName;
    }

    /** A user's quotas and credentials share one map, and the quotas of that user's clients lie below it. */
    private void users(Map<String, Entry> children) {
        Map<String, Fields> users = quotasOf(QuotaEntity.USER);
        for (UserScramCredentialRecord credential : image.scram().all()) {
            users.computeIfAbsent(Entry.encode(credential.name()), name -> new Fields())
                    .withAll(Describe.scram(credential));
        }
        Map<String, Map<String, Entry>> clientsByUser = new HashMap<>();
        image.quotas().forEach((entity, values) -> {
            QuotaEntity.Part user = entity.part(QuotaEntity.USER);
            QuotaEntity.Part client = entity.part(QuotaEntity.CLIENT_ID);
            if (user != null && client != null) {
                String name = Entry.encode(user.name());
                users.putIfAbsent(name, new Fields());
                clientsByUser
                        .computeIfAbsent(name, absent -> new HashMap<>())
                        .put(Entry.encode(client.name()), Entry.leaf(() -> config(Describe.quotas(values))));
            }
        });
        users.forEach((name, fields) -> {
            Map<String, Entry> clients = clientsByUser.get(name);
            Entry below = Entry.folder(clients == null ? Map.of() : Map.of("clients", Entry.folder(clients)));
            children.put(name, below.withData(() -> config(fields)));
        });
    }

    private static Fields config(Fields values) {
        return Znodes.version(1).with("config", values);
    }
}
