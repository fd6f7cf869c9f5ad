package dev.quorate.controller.quota;

import dev.quorate.image.record.QuotaEntity;
import dev.quorate.node.catalog.config.ConfigErrors;
import io.netty.util.NetUtil;
import java.util.List;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.jspecify.annotations.Nullable;

/** Which entities can have quotas, and which quotas they can have. */
final class QuotaRules {
    private static final List<String> CLIENT_KEYS =
            List.of("producer_byte_rate", "consumer_byte_rate", "request_percentage", MutationQuota.KEY);
    private static final String CONNECTION_RATE = "connection_creation_rate";
    private static final double NEARLY_WHOLE = 1e-6;

    private QuotaRules() {}

    static void checkEntity(QuotaEntity entity) {
        if (entity.parts().isEmpty()) {
            throw new InvalidRequestException("The entity is empty. Name a user, a client id or an address.");
        }
        for (QuotaEntity.Part part : entity.parts()) {
            String name = part.name();
            if (name != null && name.isEmpty()) {
                throw new InvalidRequestException("An entity's name is empty. Give a name, or none for the default.");
            }
            switch (part.type()) {
                case QuotaEntity.USER, QuotaEntity.CLIENT_ID -> {}
                case QuotaEntity.IP -> checkAddress(entity, name);
                default ->
                    throw new InvalidRequestException("There is no entity type " + ConfigErrors.quote(part.type())
                            + ". Use user, client-id or ip.");
            }
        }
    }

    static void checkValue(QuotaEntity entity, String key, double value) {
        List<String> keys = entity.part(QuotaEntity.IP) == null ? CLIENT_KEYS : List.of(CONNECTION_RATE);
        if (!keys.contains(key)) {
            throw new InvalidRequestException(
                    "This entity has no quota " + ConfigErrors.quote(key) + ". Use one of " + keys + ".");
        }
        if (!Double.isFinite(value) || value <= 0) {
            throw new InvalidRequestException(key + " cannot be " + value + ". Use a number above 0, or remove it.");
        }
        if (key.equals(CONNECTION_RATE) || key.endsWith("_byte_rate")) {
            long most = key.equals(CONNECTION_RATE) ? Integer.MAX_VALUE : Long.MAX_VALUE;
            if (value > (double) most || value % 1 > NEARLY_WHOLE) {
                throw new InvalidRequestException(
                        key + " cannot be " + value + ". Use a whole number up to " + most + ".");
            }
        }
    }

    /** A host name is refused, because looking it up would stall every other decision. */
    private static void checkAddress(QuotaEntity entity, @Nullable String name) {
        if (entity.parts().size() > 1) {
            throw new InvalidRequestException("No quota is for both an address and a client. Name one of them.");
        }
        if (name != null && !name.equals("localhost") && NetUtil.createByteArrayFromIpAddressString(name) == null) {
            throw new InvalidRequestException(ConfigErrors.quote(name) + " is not an IP address. Give it in digits.");
        }
    }
}
