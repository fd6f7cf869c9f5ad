package dev.quorate.image;

import dev.quorate.image.record.ClientQuotaRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.QuotaEntity;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The client quotas. */
public final class Quotas {
    static final Quotas EMPTY = new Quotas(
            Trie.keyedBy(Limits::key, limits -> HeapBytes.ofQuotas(limits.key, limits.entity, limits.values.size())));

    private final Trie<String, Limits> entities;

    private record Limits(String key, QuotaEntity entity, NameMap<Double> values) {}

    private Quotas(Trie<String, Limits> entities) {
        this.entities = entities;
    }

    /** One entity's quotas, sorted by name; empty if it has none. */
    public Map<String, Double> of(QuotaEntity entity) {
        return valuesOf(entities.get(entity.key()));
    }

    public void forEach(BiConsumer<QuotaEntity, Map<String, Double>> action) {
        entities.forEach(limits -> action.accept(limits.entity, limits.values));
    }

    public boolean isEmpty() {
        return entities.isEmpty();
    }

    Quotas with(ClientQuotaRecord record, EditToken token) {
        String key = record.entity().key();
        NameMap<Double> values =
                valuesOf(entities.get(key)).with(record.key(), record.remove() ? null : record.value());
        return new Quotas(
                values.isEmpty()
                        ? entities.without(key, token)
                        : entities.with(new Limits(key, record.entity(), values), token));
    }

    long heapBytes() {
        return entities.heapBytes();
    }

    long bytesNotIn(Quotas other) {
        return entities.bytesNotIn(other.entities);
    }

    void forEachRecord(Consumer<? super MetadataRecord> sink) {
        for (Limits limits : entities) {
            limits.values.forEach((key, value) -> sink.accept(new ClientQuotaRecord(limits.entity, key, value, false)));
        }
    }

    void changesTo(Quotas newer, Consumer<Change<ClientQuotaRecord>> sink) {
        entities.changesTo(newer.entities, limits -> {
            QuotaEntity entity = limits.latest().entity;
            valuesOf(limits.before())
                    .changesTo(
                            valuesOf(limits.after()),
                            (key, value) -> new ClientQuotaRecord(entity, key, value, false),
                            sink);
        });
    }

    private static NameMap<Double> valuesOf(@Nullable Limits limits) {
        return limits == null ? NameMap.empty() : limits.values;
    }
}
