package dev.quorate.node.protocol.api;

import dev.quorate.node.protocol.auth.Access;
import org.apache.kafka.common.message.AlterClientQuotasRequestData;
import org.apache.kafka.common.message.AlterClientQuotasResponseData;
import org.apache.kafka.common.message.AlterClientQuotasResponseData.EntityData;
import org.apache.kafka.common.message.AlterClientQuotasResponseData.EntryData;

final class AlterClientQuotasApi extends Api<AlterClientQuotasRequestData, AlterClientQuotasResponseData> {
    AlterClientQuotasApi() {
        super(
                49,
                "AlterClientQuotas",
                new Versions(0, 1, 1),
                Access.CLUSTER_ALTER_CONFIGS,
                Trait.FORWARDED_WRITE,
                Trait.WORK_BOUNDED_BY_SIZE);
    }

    @Override
    protected AlterClientQuotasResponseData refuse(AlterClientQuotasRequestData request, Refusal refusal) {
        return new AlterClientQuotasResponseData()
                .setEntries(each(
                        request.entries(),
                        entry -> new EntryData()
                                .setErrorCode(refusal.code())
                                .setErrorMessage(refusal.nextMessage())
                                .setEntity(each(
                                        entry.entity(),
                                        part -> new EntityData()
                                                .setEntityType(part.entityType())
                                                .setEntityName(part.entityName())))));
    }

    @Override
    protected long countItems(AlterClientQuotasRequestData request) {
        return count(
                request.entries(),
                entry -> Math.max(entry.ops().size(), entry.entity().size() / 2));
    }
}
