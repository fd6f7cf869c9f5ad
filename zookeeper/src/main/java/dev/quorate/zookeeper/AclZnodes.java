package dev.quorate.zookeeper;

import com.fasterxml.jackson.databind.JsonNode;
import dev.quorate.image.record.AccessControlEntryRecord;
import dev.quorate.image.record.Acl;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.ResourceType;

/** Decodes ACLs. ZooKeeper has no ids for them, so each gets one from its content. */
final class AclZnodes {
    static final List<String> CHANGE_MARKERS = List.of("/kafka-acl-changes", "/kafka-acl-extended-changes");
    static final String LITERAL = "/kafka-acl";
    private static final String EXTENDED = "/kafka-acl-extended";
    private static final String LABEL = "Reading ACLs";

    private final RecordCollector collector;

    AclZnodes(RecordCollector collector) {
        this.collector = collector;
    }

    void read(ZnodeReader zooKeeper) {
        read(zooKeeper, LITERAL, Acl.LITERAL);
        for (Znode store : zooKeeper.children(LABEL, List.of(EXTENDED))) {
            if (store.name().equals("prefixed")) {
                read(zooKeeper, store.path(), Acl.PREFIXED);
            } else {
                collector.addObstacle(store.path(), "is no pattern type that Kafka has");
            }
        }
    }

    private void read(ZnodeReader zooKeeper, String root, byte patternType) {
        for (String type : zooKeeper.childNames(root)) {
            String parent = root + "/" + type;
            // A slash in a resource's name nests its znode.
            for (List<String> level = List.of(parent); !level.isEmpty(); ) {
                List<Znode> resources = zooKeeper.children(LABEL, level);
                for (Znode resource : resources) {
                    if (resource.data().length > 0 || resource.childCount() == 0) {
                        String name = resource.path().substring(parent.length() + 1);
                        collector.decode(resource, znode -> addAcls(znode, type, name, patternType));
                    }
                }
                level = resources.stream()
                        .filter(znode -> znode.childCount() > 0)
                        .map(Znode::path)
                        .toList();
            }
        }
    }

    private void addAcls(Znode resource, String type, String name, byte patternType) {
        Set<Acl> acls = new LinkedHashSet<>();
        for (JsonNode entry : Znode.array(resource.json(1), "acls")) {
            String principal = Znode.text(entry, "principal");
            if (principal.indexOf(':') < 0) {
                throw new UnreadableException("names the principal '" + principal + "', which has no type");
            }
            acls.add(new Acl(
                    constant(ResourceType.values(), type).code(),
                    name,
                    patternType,
                    principal,
                    Znode.text(entry, "host"),
                    constant(AclOperation.values(), Znode.text(entry, "operation"))
                            .code(),
                    constant(AclPermissionType.values(), Znode.text(entry, "permissionType"))
                            .code()));
        }
        for (Acl acl : acls) {
            UUID id = new Digest()
                    .add(new byte[] {acl.resourceType(), acl.patternType(), acl.operation(), acl.permissionType()})
                    .add(acl.resourceName())
                    .add(acl.principal())
                    .add(acl.host())
                    .toId();
            collector.add(new AccessControlEntryRecord(id, acl));
        }
    }

    /** Finds TRANSACTIONAL_ID for TransactionalId. ANY and UNKNOWN are for filters alone. */
    private static <E extends Enum<E>> E constant(E[] constants, String word) {
        for (E constant : constants) {
            String name = constant.name();
            if (name.replace("_", "").equalsIgnoreCase(word.replace("_", ""))
                    && !name.equals("ANY")
                    && !name.equals("UNKNOWN")) {
                return constant;
            }
        }
        throw new UnreadableException("has an ACL with the unknown word '" + word + "'");
    }
}
