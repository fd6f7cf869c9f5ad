package dev.quorate.image;

import dev.quorate.image.record.AccessControlEntryRecord;
import dev.quorate.image.record.Acl;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.DelegationTokenRecord;
import dev.quorate.image.record.Endpoint;
import dev.quorate.image.record.FeatureRange;
import dev.quorate.image.record.QuotaEntity;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.image.record.RegisterControllerRecord;
import dev.quorate.image.record.UserScramCredentialRecord;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What the parts of an image take of a heap with compressed pointers, each with its share of the indexes. A part that
 * may share memory with others counts as if it did not, because a replica that loads it from a snapshot may not.
 */
final class HeapBytes {
    /** The entry that a topic has while one of its partitions is leaderless, moving or short of replicas. */
    static final int UNSETTLED_TOPIC = 24 + 16;

    static final int DIRECTORY = 32 + 16;

    /** A place in a trie, with its share of the nodes above it. */
    private static final int SLOT = 16;

    private static final int REFERENCE = 4;
    private static final int LIST = 40;

    private HeapBytes() {}

    static long of(@Nullable String text) {
        if (text == null) {
            return 0;
        }
        int bits = 0;
        for (int i = 0; i < text.length(); i++) {
            bits |= text.charAt(i);
        }
        return 24 + array((long) text.length() * (bits > 0xFF ? 2 : 1));
    }

    /** Without its partitions. Names of topics are ASCII, which spares every change of a partition a look at the name. */
    static long of(Topic topic) {
        return 40 + 16 + 2 * SLOT + 24 + array(topic.name().length());
    }

    static long ofDottedNames(List<String> names) {
        return SLOT + 24L * names.size();
    }

    /** A partition, with its share of the chunk that it lies in. */
    static long ofRow(Chunk chunk, int row) {
        int shape = chunk.shape(row);
        return (row == 0 ? 72 : 0)
                + (shape == RowShape.OVERFLOW
                        ? 212 + 20L * chunk.replicaCount(row)
                        : 12 + 8L * RowShape.replicaCount(shape));
    }

    static long ofConfigResource(byte type, String name) {
        return SLOT + 24 + 24 + 16 + (type == ConfigRecord.TOPIC ? 0 : of(name));
    }

    /** Topics have only the few keys that Kafka defines, and share those. */
    static long ofConfig(byte type, String key, @Nullable String value) {
        return value == null ? 0 : 2 * REFERENCE + of(value) + (type == ConfigRecord.TOPIC ? 0 : of(key));
    }

    static long ofQuotas(String key, QuotaEntity entity, int values) {
        long bytes = SLOT + 24 + of(key) + 16 + 24 + 24 + 16 + values * (2L * REFERENCE + 24);
        for (QuotaEntity.Part part : entity.parts()) {
            bytes += 24 + of(part.type()) + of(part.name());
        }
        return bytes;
    }

    /** As if no other ACL had its principal or its pattern. A branch in the tree of patterns holds part of the name again. */
    static long of(AccessControlEntryRecord entry) {
        Acl acl = entry.acl();
        return 500 + 2 * of(acl.resourceName()) + of(acl.principal()) + of(acl.host());
    }

    static long of(UserScramCredentialRecord credential) {
        return SLOT
                + 40
                + of(credential.name())
                + array(credential.salt().length)
                + array(credential.storedKey().length)
                + array(credential.serverKey().length);
    }

    static long of(DelegationTokenRecord token) {
        long bytes = SLOT + 56 + LIST + of(token.tokenId()) + of(token.owner()) + of(token.requester());
        for (String renewer : token.renewers()) {
            bytes += REFERENCE + of(renewer);
        }
        return bytes;
    }

    static long of(RegisterBrokerRecord broker) {
        List<UUID> cordoned = broker.cordonedLogDirs();
        int directories = broker.logDirs().size() + (cordoned == null ? 0 : cordoned.size());
        return ofNode(broker.endpoints(), broker.features()) + of(broker.rack()) + 36L * directories + 2 * LIST;
    }

    static long of(RegisterControllerRecord controller) {
        return ofNode(controller.endpoints(), controller.features());
    }

    private static long ofNode(List<Endpoint> endpoints, List<FeatureRange> features) {
        long bytes = 128 + 2 * LIST;
        for (Endpoint endpoint : endpoints) {
            bytes += REFERENCE + 32 + of(endpoint.listener()) + of(endpoint.host());
        }
        for (FeatureRange feature : features) {
            bytes += REFERENCE + 24 + of(feature.name());
        }
        return bytes;
    }

    private static long array(long bytes) {
        return 16 + ((bytes + 7) & ~7);
    }
}
