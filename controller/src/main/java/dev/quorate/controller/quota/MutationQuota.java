package dev.quorate.controller.quota;

import dev.quorate.image.record.QuotaEntity;
import dev.quorate.image.record.QuotaEntity.Part;
import dev.quorate.node.foundation.settings.ControllerSettings;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.role.Head;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Limits how fast a client creates and deletes partitions, with a token bucket each. For the state loop only. */
public final class MutationQuota {
    static final String KEY = "controller_mutation_rate";

    private static final int FEWEST_BUCKETS_TO_SWEEP = 1024;

    private final long burstSeconds;
    private final Map<Spender, TokenBucket> buckets = new HashMap<>();
    private int sweepAt = FEWEST_BUCKETS_TO_SWEEP;

    /** Callers share a bucket across whatever their quota's entity leaves out. */
    private record Spender(@Nullable String user, @Nullable String clientId) {}

    public MutationQuota(ControllerSettings settings) {
        this.burstSeconds = (long) settings.quotaWindows() * settings.quotaWindowSeconds();
    }

    /** From {@code firstStrictVersion} on, a client over its quota is refused. An older one is only told to wait. */
    public MutationMeter meter(Head head, Request<?> request, int firstStrictVersion) {
        if (head.image().quotas().isEmpty()) {
            return MutationMeter.UNLIMITED;
        }
        String user = request.caller().principal().getName();
        String clientId = request.caller().clientId();
        for (QuotaEntity entity : mostSpecificFirst(user, clientId)) {
            Double rate = head.image().quotas().of(entity).get(KEY);
            if (rate != null) {
                var spender = new Spender(
                        entity.part(QuotaEntity.USER) == null ? null : user,
                        entity.part(QuotaEntity.CLIENT_ID) == null ? null : clientId);
                TokenBucket bucket = bucket(spender, rate, head.monotonicMs());
                return new MutationMeter(bucket, request.version() >= firstStrictVersion);
            }
        }
        return MutationMeter.UNLIMITED;
    }

    private TokenBucket bucket(Spender spender, double rate, long nowMs) {
        if (buckets.size() >= sweepAt) {
            // A full bucket is as good as none, and client ids are without number.
            buckets.values().removeIf(bucket -> bucket.isFullAt(nowMs));
            sweepAt = Math.max(FEWEST_BUCKETS_TO_SWEEP, 2 * buckets.size());
        }
        TokenBucket bucket = buckets.computeIfAbsent(spender, key -> new TokenBucket(burstSeconds, rate, nowMs));
        bucket.refill(rate, nowMs);
        return bucket;
    }

    private static List<QuotaEntity> mostSpecificFirst(String user, String clientId) {
        List<Part> clients = List.of(new Part(QuotaEntity.CLIENT_ID, clientId), new Part(QuotaEntity.CLIENT_ID, null));
        var entities = new ArrayList<QuotaEntity>();
        for (Part userPart : List.of(new Part(QuotaEntity.USER, user), new Part(QuotaEntity.USER, null))) {
            for (Part client : clients) {
                entities.add(new QuotaEntity(List.of(userPart, client)));
            }
            entities.add(new QuotaEntity(List.of(userPart)));
        }
        for (Part client : clients) {
            entities.add(new QuotaEntity(List.of(client)));
        }
        return entities;
    }
}
