package dev.quorate.tools.admin.config;

import dev.quorate.node.catalog.config.DescribeClientQuotas;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.tools.admin.Admin;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.client.Refusals;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.kafka.common.message.AlterClientQuotasRequestData;
import org.apache.kafka.common.message.AlterClientQuotasRequestData.EntityData;
import org.apache.kafka.common.message.AlterClientQuotasRequestData.EntryData;
import org.apache.kafka.common.message.AlterClientQuotasRequestData.OpData;
import org.apache.kafka.common.message.DescribeClientQuotasRequestData;
import org.apache.kafka.common.message.DescribeClientQuotasRequestData.ComponentData;
import org.apache.kafka.common.message.DescribeClientQuotasResponseData;
import org.jspecify.annotations.Nullable;

/** Reads and changes the quotas of users, client ids and addresses. */
record ClientQuotas(Admin admin, List<Entity> entities) {
    void describe(Consumer<EntityConfigs> sink) {
        var filter = new DescribeClientQuotasRequestData().setStrict(true);
        for (Entity entity : entities) {
            filter.components()
                    .add(new ComponentData()
                            .setEntityType(entity.type().quotaType)
                            .setMatch(entity.isDefault() ? null : entity.name())
                            .setMatchType(
                                    entity.name() == null
                                            ? DescribeClientQuotas.MATCH_ANY
                                            : entity.isDefault()
                                                    ? DescribeClientQuotas.MATCH_DEFAULT
                                                    : DescribeClientQuotas.MATCH_NAME));
        }
        var response = admin.isAtControllers()
                ? DescribeClientQuotas.describe(admin.image(), filter)
                : admin.client().call(Apis.DESCRIBE_CLIENT_QUOTAS, filter);
        Refusals.check("read the quotas", response.errorCode(), response.errorMessage());
        response.entries().stream()
                .map(this::toConfigs)
                .sorted(Comparator.comparing(configs -> configs.lines().get(0)))
                .forEach(sink);
    }

    /** A null in {@code changes} removes the quota. */
    void alter(Map<String, @Nullable String> changes) {
        var entry = new EntryData();
        for (Entity entity : entities) {
            entry.entity()
                    .add(new EntityData()
                            .setEntityType(entity.type().quotaType)
                            .setEntityName(entity.isDefault() ? null : entity.name()));
        }
        changes.forEach((key, value) -> entry.ops()
                .add(
                        value == null
                                ? new OpData().setKey(key).setRemove(true)
                                : new OpData().setKey(key).setValue(number(key, value))));
        var request = new AlterClientQuotasRequestData().setEntries(List.of(entry));
        var results =
                admin.writeItems(Apis.ALTER_CLIENT_QUOTAS, request, reply -> reply.entries(), item -> item.errorCode());
        var result = results.get(0);
        Refusals.check("change the quotas", result.errorCode(), result.errorMessage());
    }

    private EntityConfigs toConfigs(DescribeClientQuotasResponseData.EntryData entry) {
        Map<String, @Nullable String> names = new LinkedHashMap<>();
        var subject = new StringJoiner(", ");
        for (Entity asked : entities) {
            EntityType type = asked.type();
            String label = type == EntityType.USERS ? "user-principal" : type.quotaType;
            for (var part : entry.entity()) {
                if (part.entityType().equals(type.quotaType)) {
                    names.put(type.plural(), part.entityName());
                    subject.add(
                            part.entityName() == null
                                    ? "the default " + label
                                    : label + " '" + part.entityName() + "'");
                }
            }
        }
        Map<String, @Nullable String> values = new TreeMap<>();
        var quotas = new StringJoiner(", ");
        for (var quota : entry.values()) {
            values.put(
                    quota.key(),
                    BigDecimal.valueOf(quota.value()).stripTrailingZeros().toPlainString());
            quotas.add(quota.key() + "=" + quota.value());
        }
        return new EntityConfigs(names, values, List.of("Quota configs for " + subject + " are " + quotas));
    }

    private static double number(String key, String value) {
        try {
            return Double.parseDouble(value);
        } catch (NumberFormatException e) {
            throw new CommandException("The value of " + key + " is not a number. A quota must be one.");
        }
    }
}
