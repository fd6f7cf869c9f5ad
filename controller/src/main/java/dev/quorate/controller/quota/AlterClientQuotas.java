package dev.quorate.controller.quota;

import dev.quorate.controller.decision.Command;
import dev.quorate.image.record.ClientQuotaRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.QuotaEntity;
import dev.quorate.node.catalog.config.ConfigErrors;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.message.AlterClientQuotasRequestData;
import org.apache.kafka.common.message.AlterClientQuotasRequestData.EntryData;
import org.apache.kafka.common.message.AlterClientQuotasRequestData.OpData;
import org.apache.kafka.common.message.AlterClientQuotasResponseData;
import org.apache.kafka.common.protocol.Errors;

/** Decides AlterClientQuotas. Each entity succeeds or fails as a whole. */
public final class AlterClientQuotas implements Command<AlterClientQuotasRequestData, AlterClientQuotasResponseData> {
    @Override
    public Decision<AlterClientQuotasResponseData> decide(Head head, Request<AlterClientQuotasRequestData> request) {
        var byEntity = new LinkedHashMap<String, List<EntryData>>();
        for (EntryData entry : request.data().entries()) {
            byEntity.computeIfAbsent(entityOf(entry).key(), key -> new ArrayList<>())
                    .add(entry);
        }
        var records = new ArrayList<MetadataRecord>();
        var response = new AlterClientQuotasResponseData();
        for (List<EntryData> entries : byEntity.values()) {
            QuotaEntity entity = entityOf(entries.get(0));
            var result = resultFor(entity);
            try {
                if (entries.size() > 1) {
                    throw new InvalidRequestException("The request names this entity twice. Name it once.");
                }
                records.addAll(changes(
                        entity, head.image().quotas().of(entity), entries.get(0).ops()));
            } catch (ApiException e) {
                result.setErrorCode(Errors.forException(e).code()).setErrorMessage(e.getMessage());
            }
            response.entries().add(result);
        }
        return Decision.unlessValidateOnly(request.data().validateOnly(), records, response);
    }

    private static List<MetadataRecord> changes(QuotaEntity entity, Map<String, Double> current, List<OpData> ops) {
        QuotaRules.checkEntity(entity);
        var records = new ArrayList<MetadataRecord>();
        var seen = new HashSet<String>();
        for (OpData op : ops) {
            if (!seen.add(op.key())) {
                throw new InvalidRequestException(
                        "The request changes " + ConfigErrors.quote(op.key()) + " twice. Change it once.");
            }
            Double before = current.get(op.key());
            if (op.remove()) {
                if (before != null) {
                    records.add(new ClientQuotaRecord(entity, op.key(), 0, /* remove= */ true));
                }
            } else {
                QuotaRules.checkValue(entity, op.key(), op.value());
                if (before == null || before != op.value()) {
                    records.add(new ClientQuotaRecord(entity, op.key(), op.value(), /* remove= */ false));
                }
            }
        }
        return records;
    }

    private static QuotaEntity entityOf(EntryData entry) {
        var parts = new ArrayList<QuotaEntity.Part>();
        for (var part : entry.entity()) {
            parts.add(new QuotaEntity.Part(part.entityType(), part.entityName()));
        }
        return new QuotaEntity(parts);
    }

    private static AlterClientQuotasResponseData.EntryData resultFor(QuotaEntity entity) {
        var result = new AlterClientQuotasResponseData.EntryData().setErrorMessage(null);
        for (QuotaEntity.Part part : entity.parts()) {
            result.entity()
                    .add(new AlterClientQuotasResponseData.EntityData()
                            .setEntityType(part.type())
                            .setEntityName(part.name()));
        }
        return result;
    }
}
