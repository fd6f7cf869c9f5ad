package dev.quorate.image;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.image.record.Acl;
import dev.quorate.image.record.BrokerRegistrationChangeRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.QuotaEntity;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.metadata.MetadataRecordType;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.ObjectSerializationCache;
import org.apache.kafka.metadata.MetadataRecordSerde;
import org.apache.kafka.server.common.ApiMessageAndVersion;

/**
 * Builds Kafka's generated message for one of our records by matching field names. It shares nothing with the codec,
 * so a field that the codec puts in the wrong place shows up.
 */
public final class KafkaRecords {
    private static final Map<String, String> RENAMED = Map.of(
            "RegisterBrokerRecord.migratingZkBroker",
            "isMigratingZkBroker",
            "FenceBrokerRecord.brokerId",
            "id",
            "FenceBrokerRecord.brokerEpoch",
            "epoch",
            "UnfenceBrokerRecord.brokerId",
            "id",
            "UnfenceBrokerRecord.brokerEpoch",
            "epoch",
            "ZkMigrationStateRecord.state",
            "zkMigrationState",
            "Endpoint.listener",
            "name",
            "FeatureRange.min",
            "minSupportedVersion",
            "FeatureRange.max",
            "maxSupportedVersion");

    private static final Map<String, Method> SETTERS = new HashMap<>();

    private KafkaRecords() {}

    public static ApiMessage of(MetadataRecord record) {
        ApiMessage message =
                MetadataRecordType.fromId((short) record.type().id()).newMetadataRecord();
        assertThat(message.getClass().getSimpleName())
                .isEqualTo(record.getClass().getSimpleName());
        try {
            fill(message, record);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
        return message;
    }

    public static byte[] write(ApiMessage message, int version) {
        var versioned = new ApiMessageAndVersion(message, (short) version);
        var cache = new ObjectSerializationCache();
        ByteBuffer bytes = ByteBuffer.allocate(MetadataRecordSerde.INSTANCE.recordSize(versioned, cache));
        MetadataRecordSerde.INSTANCE.write(versioned, cache, new ByteBufferAccessor(bytes));
        return bytes.array();
    }

    public static ApiMessageAndVersion read(byte[] bytes) {
        return MetadataRecordSerde.INSTANCE.read(new ByteBufferAccessor(ByteBuffer.wrap(bytes)), bytes.length);
    }

    private static void fill(Object message, Object record) throws ReflectiveOperationException {
        for (RecordComponent component : record.getClass().getRecordComponents()) {
            Object value = component.getAccessor().invoke(record);
            String name = component.getName();
            if (value instanceof Acl) {
                fill(message, value);
            } else if (value instanceof QuotaEntity entity) {
                set(message, name, entity.parts());
            } else if (value instanceof BrokerRegistrationChangeRecord.Fencing fencing) {
                set(message, "fenced", (byte)
                        switch (fencing) {
                            case FENCE -> 1;
                            case UNCHANGED -> 0;
                            case UNFENCE -> -1;
                        });
            } else if (name.equals("entersControlledShutdown")) {
                set(message, "inControlledShutdown", (byte) ((Boolean) value ? 1 : 0));
            } else if (name.equals("fenceCause")) {
                assertThat(value)
                        .as("a fence's cause, for which Kafka's record has no field")
                        .isNull();
            } else if (record instanceof QuotaEntity.Part) {
                set(message, "entity" + name, value);
            } else if (!isEmptyElr(record, name, value)) {
                set(message, RENAMED.getOrDefault(record.getClass().getSimpleName() + "." + name, name), value);
            }
        }
    }

    /** Kafka's controller leaves these null. */
    private static boolean isEmptyElr(Object record, String name, Object value) {
        return record instanceof PartitionRecord
                && (name.equals("eligibleLeaderReplicas") || name.equals("lastKnownElr"))
                && ((int[]) value).length == 0;
    }

    @SuppressWarnings("unchecked") // The setter's own signature gives the collection's element type.
    private static void set(Object message, String field, Object value) throws ReflectiveOperationException {
        Method setter = SETTERS.computeIfAbsent(
                message.getClass().getName() + field,
                key -> Arrays.stream(message.getClass().getMethods())
                        .filter(method -> method.getName().equalsIgnoreCase("set" + field))
                        .findAny()
                        .orElseThrow());
        Object converted =
                value instanceof int[] ints ? Arrays.stream(ints).boxed().toList() : plain(value);
        if (value instanceof List<?> list) {
            Class<?> type = setter.getParameterTypes()[0];
            var generic = (ParameterizedType)
                    (type == List.class ? setter.getGenericParameterTypes()[0] : type.getGenericSuperclass());
            var elements = type == List.class
                    ? new ArrayList<>()
                    : (Collection<Object>) type.getConstructor().newInstance();
            for (Object element : list) {
                elements.add(
                        element instanceof Record
                                ? structure((Class<?>) generic.getActualTypeArguments()[0], element)
                                : plain(element));
            }
            converted = elements;
        }
        setter.invoke(message, converted);
    }

    private static Object structure(Class<?> type, Object record) throws ReflectiveOperationException {
        Object message = type.getConstructor().newInstance();
        fill(message, record);
        return message;
    }

    private static Object plain(Object value) {
        return value instanceof UUID id ? new Uuid(id.getMostSignificantBits(), id.getLeastSignificantBits()) : value;
    }
}
