package dev.quorate.node.catalog.config;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.QuotaEntity;
import dev.quorate.node.catalog.Query;
import dev.quorate.node.protocol.AnswerBudget;
import dev.quorate.node.protocol.api.Request;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.message.DescribeClientQuotasRequestData;
import org.apache.kafka.common.message.DescribeClientQuotasRequestData.ComponentData;
import org.apache.kafka.common.message.DescribeClientQuotasResponseData;
import org.apache.kafka.common.message.DescribeClientQuotasResponseData.EntityData;
import org.apache.kafka.common.message.DescribeClientQuotasResponseData.EntryData;
import org.apache.kafka.common.message.DescribeClientQuotasResponseData.ValueData;
import org.jspecify.annotations.Nullable;

/** Answers DescribeClientQuotas. */
public final class DescribeClientQuotas
        implements Query<DescribeClientQuotasRequestData, DescribeClientQuotasResponseData> {
    public static final byte MATCH_NAME = 0;
    public static final byte MATCH_DEFAULT = 1;
    public static final byte MATCH_ANY = 2;

    private static final List<String> TYPES = List.of(QuotaEntity.USER, QuotaEntity.CLIENT_ID, QuotaEntity.IP);

    @Override
    public DescribeClientQuotasResponseData answer(
            MetadataImage image, Request<DescribeClientQuotasRequestData> request) {
        return describe(image, request.data());
    }

    public static DescribeClientQuotasResponseData describe(
            MetadataImage image, DescribeClientQuotasRequestData filter) {
        check(filter.components());
        var response = new DescribeClientQuotasResponseData().setEntries(new ArrayList<>());
        var budget = new AnswerBudget();
        QuotaEntity only = onlyMatch(filter);
        BiConsumer<QuotaEntity, Map<String, Double>> visit = (entity, quotas) -> {
            if (!quotas.isEmpty() && matches(filter, entity)) {
                budget.spend(1 + entity.parts().size() + quotas.size() / 2);
                entity.parts().forEach(part -> budget.spendOnText(part.name()));
                response.entries().add(entry(entity, quotas));
            }
        };
        if (only == null) {
            image.quotas().forEach(visit);
        } else {
            visit.accept(only, image.quotas().of(only));
        }
        return response;
    }

    private static void check(List<ComponentData> components) {
        var types = new HashSet<String>();
        for (ComponentData component : components) {
            String type = component.entityType();
            if (type.isEmpty() || !types.add(type)) {
                throw new InvalidRequestException("An entity type is empty or repeated. Name each one once.");
            }
            if (!TYPES.contains(type)) {
                throw new UnsupportedVersionException(
                        "There is no entity type " + ConfigErrors.quote(type) + ". Use one of " + TYPES + ".");
            }
            byte how = component.matchType();
            if (how < MATCH_NAME || how > MATCH_ANY || (how == MATCH_NAME) != (component.match() != null)) {
                throw new InvalidRequestException(
                        "The filter for " + type + " is unclear. Give a name for an exact match, and none otherwise.");
            }
        }
        if (types.contains(QuotaEntity.IP) && types.size() > 1) {
            throw new InvalidRequestException("No quota is for both an address and a client. Filter by one of them.");
        }
    }

    /** The one entity that a filter spells out in full, so that nothing needs to be scanned. */
    private static @Nullable QuotaEntity onlyMatch(DescribeClientQuotasRequestData filter) {
        var parts = new ArrayList<QuotaEntity.Part>();
        for (ComponentData component : filter.components()) {
            if (component.matchType() == MATCH_ANY) {
                return null;
            }
            parts.add(new QuotaEntity.Part(component.entityType(), component.match()));
        }
        return filter.strict() ? new QuotaEntity(parts) : null;
    }

    private static boolean matches(DescribeClientQuotasRequestData filter, QuotaEntity entity) {
        for (ComponentData component : filter.components()) {
            QuotaEntity.Part part = entity.part(component.entityType());
            if (part == null
                    || (component.matchType() != MATCH_ANY && !Objects.equals(part.name(), component.match()))) {
                return false;
            }
        }
        return !filter.strict() || entity.parts().size() == filter.components().size();
    }

    private static EntryData entry(QuotaEntity entity, Map<String, Double> quotas) {
        var entry = new EntryData();
        for (QuotaEntity.Part part : entity.parts()) {
            entry.entity().add(new EntityData().setEntityType(part.type()).setEntityName(part.name()));
        }
        for (var quota : quotas.entrySet()) {
            entry.values().add(new ValueData().setKey(quota.getKey()).setValue(quota.getValue()));
        }
        return entry;
    }
}
