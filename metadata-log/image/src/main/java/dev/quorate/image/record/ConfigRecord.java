package dev.quorate.image.record;

import org.jspecify.annotations.Nullable;

/** Sets one config, or deletes it if the value is null. */
public record ConfigRecord(
        byte resourceType,
        String resourceName,
        String name,
        @Nullable String value) implements MetadataRecord {
    public static final byte TOPIC = 2;
    public static final byte BROKER = 4;
    public static final byte BROKER_LOGGER = 8;
    public static final byte CLIENT_METRICS = 16;
    public static final byte GROUP = 32;

    /** The name of the broker resource that holds the defaults of the whole cluster. */
    public static final String CLUSTER_DEFAULT = "";

    @Override
    public RecordType type() {
        return RecordType.CONFIG;
    }

    @Override
    public String toString() {
        return "ConfigRecord[resourceType=" + resourceType + ", resourceName=" + resourceName + ", name=" + name
                + ", value=" + (value == null ? "null" : "(hidden)") + "]";
    }
}
