package dev.quorate.tools.admin.config;

import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.QuotaEntity;
import dev.quorate.node.catalog.config.ConfigSource;

/** What {@code --entity-type} can name. */
enum EntityType {
    TOPICS("topic", ConfigRecord.TOPIC, ConfigSource.TOPIC),
    BROKERS("broker", ConfigRecord.BROKER, ConfigSource.THIS_NODE),
    BROKER_LOGGERS("broker-logger", ConfigRecord.BROKER_LOGGER, ConfigSource.LOGGER),
    CLIENT_METRICS("client-metric", ConfigRecord.CLIENT_METRICS, ConfigSource.CLIENT_METRICS),
    GROUPS("group", ConfigRecord.GROUP, ConfigSource.GROUP),
    USERS("user", QuotaEntity.USER),
    CLIENTS("client", QuotaEntity.CLIENT_ID),
    IPS("ip", QuotaEntity.IP);

    final String singular;

    /** For a type with configs. */
    final byte resourceType;

    /** Where a value comes from that is set on the entity itself. */
    final ConfigSource ownSource;

    /** Empty for a type with configs. */
    final String quotaType;

    EntityType(String singular, byte resourceType, ConfigSource ownSource) {
        this(singular, resourceType, ownSource, "");
    }

    EntityType(String singular, String quotaType) {
        this(singular, (byte) 0, ConfigSource.BUILT_IN, quotaType);
    }

    EntityType(String singular, byte resourceType, ConfigSource ownSource, String quotaType) {
        this.singular = singular;
        this.resourceType = resourceType;
        this.ownSource = ownSource;
        this.quotaType = quotaType;
    }

    boolean hasQuotas() {
        return !quotaType.isEmpty();
    }

    String plural() {
        return singular + "s";
    }
}
