package dev.quorate.zookeeper;

import dev.quorate.image.record.ClientQuotaRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.QuotaEntity;
import dev.quorate.image.record.UserScramCredentialRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.admin.ScramMechanism;

/** Decodes quotas and SCRAM credentials, which share a user's znode. */
final class ClientZnodes {
    private static final String LABEL = "Reading quotas and logins";
    private static final Set<String> ADDRESS_QUOTAS = Set.of("connection_creation_rate");
    private static final Set<String> CLIENT_QUOTAS =
            Set.of("producer_byte_rate", "consumer_byte_rate", "request_percentage", "controller_mutation_rate");
    private static final Map<String, String> TYPES =
            Map.of("users", QuotaEntity.USER, "clients", QuotaEntity.CLIENT_ID, "ips", QuotaEntity.IP);

    private final RecordCollector collector;

    ClientZnodes(RecordCollector collector) {
        this.collector = collector;
    }

    void read(ZnodeReader zooKeeper) {
        List<Znode> entities = zooKeeper.children(LABEL, List.of("/config/users", "/config/clients", "/config/ips"));
        entities.forEach(znode -> collector.decode(znode, this::entity));
        List<String> parents = entities.stream()
                .filter(znode -> znode.childCount() > 0)
                .map(Znode::path)
                .toList();
        List<String> clientLists = new ArrayList<>();
        for (Znode child : zooKeeper.children(LABEL, parents)) {
            if (child.path().startsWith("/config/users/") && child.name().equals("clients")) {
                clientLists.add(child.path());
            } else {
                collector.addObstacle(child.path(), "is no kind of quota that Kafka has");
            }
        }
        zooKeeper.children(LABEL, clientLists).forEach(znode -> collector.decode(znode, this::entity));
    }

    private void entity(Znode znode) {
        String[] steps = znode.path().split("/", -1);
        List<QuotaEntity.Part> parts = new ArrayList<>();
        for (int step = 2; step < steps.length; step += 2) {
            String name = steps[step + 1];
            parts.add(new QuotaEntity.Part(
                    Objects.requireNonNull(TYPES.get(steps[step])),
                    name.equals(ConfigZnodes.DEFAULT) ? null : Znode.percentDecoded(name)));
        }
        var entity = new QuotaEntity(parts);
        znode.config()
                .forEach((key, value) -> collector.decode(znode, key, () -> {
                    ScramMechanism mechanism = ScramMechanism.fromMechanismName(key);
                    collector.add(
                            mechanism == ScramMechanism.UNKNOWN
                                    ? quota(entity, key, value)
                                    : login(entity, mechanism, value));
                }));
    }

    private static MetadataRecord quota(QuotaEntity entity, String key, String text) {
        if (!(entity.part(QuotaEntity.IP) == null ? CLIENT_QUOTAS : ADDRESS_QUOTAS).contains(key)) {
            throw new UnreadableException("is no quota that this entity can have");
        }
        double value = Double.parseDouble(text);
        if (!Double.isFinite(value) || value < 0) {
            throw new UnreadableException("is " + value + ", which is no quota");
        }
        return new ClientQuotaRecord(entity, key, value, false);
    }

    private MetadataRecord login(QuotaEntity entity, ScramMechanism mechanism, String stored) {
        QuotaEntity.Part user = entity.part(QuotaEntity.USER);
        String name = user == null ? null : user.name();
        if (name == null || entity.parts().size() > 1) {
            throw new UnreadableException("is a credential that belongs to no one user");
        }
        if (!collector.version().hasScram()) {
            throw new UnreadableException("needs --release-version 3.5 or later");
        }
        var fields = new Pairs(stored, '=');
        return new UserScramCredentialRecord(
                name,
                mechanism.type(),
                fields.bytes("salt"),
                fields.bytes("stored_key"),
                fields.bytes("server_key"),
                fields.integer("iterations"));
    }
}
