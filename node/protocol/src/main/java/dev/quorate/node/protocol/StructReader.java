package dev.quorate.node.protocol;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.protocol.Message;
import org.apache.kafka.common.protocol.types.BoundField;
import org.apache.kafka.common.protocol.types.Schema;
import org.apache.kafka.common.protocol.types.TaggedFields;
import org.apache.kafka.common.protocol.types.Type;
import org.apache.kafka.common.utils.internals.ImplicitLinkedHashCollection;
import org.apache.kafka.common.utils.internals.ImplicitLinkedHashCollection.Element;

/**
 * Reads one of Kafka's generated structures in linear time. Its keyed arrays are read here, item by item, for
 * {@link KeyedLists}; the generated code reads the rest, from a copy in which those arrays are empty.
 */
final class StructReader {
    /** The generated code's limit on any array. */
    private static final int MAX_ITEMS = 1_000_000;

    private static final byte[] EMPTY_ARRAY = new byte[Integer.BYTES];
    private static final byte[] EMPTY_COMPACT_ARRAY = {1};

    private record KeyedArray(Method getter, StructReader items) {}

    private record Contents(KeyedArray array, List<Element> items) {}

    private final Constructor<? extends Message> constructor;
    private final Schema[] schemas;
    private final Map<String, KeyedArray> keyedByField = new HashMap<>();

    StructReader(Class<?> type) throws ReflectiveOperationException {
        constructor = type.asSubclass(Message.class).getConstructor();
        schemas = (Schema[]) type.getField("SCHEMAS").get(null);
        for (Method method : type.getDeclaredMethods()) {
            Class<?> result = method.getReturnType();
            if (ImplicitLinkedHashCollection.class.isAssignableFrom(result)) {
                var item = (Class<?>) ((ParameterizedType) result.getGenericSuperclass()).getActualTypeArguments()[0];
                keyedByField.put(snakeCase(method.getName()), new KeyedArray(method, new StructReader(item)));
            }
        }
        // A tagged field is in no schema by name. The keyed ones are short lists of endpoints, in responses only.
        keyedByField.keySet().removeIf(name -> !hasField(name));
    }

    private static String snakeCase(String camelCase) {
        var name = new StringBuilder();
        for (int i = 0; i < camelCase.length(); i++) {
            char letter = camelCase.charAt(i);
            name.append(Character.isUpperCase(letter) ? "_" : "").append(Character.toLowerCase(letter));
        }
        return name.toString();
    }

    private boolean hasField(String name) {
        for (Schema schema : schemas) {
            if (schema != null && schema.get(name) != null) {
                return true;
            }
        }
        return false;
    }

    Message read(MeteredReader input, short version, boolean flexible) throws ReflectiveOperationException {
        Message struct = constructor.newInstance();
        if (keyedByField.isEmpty()) {
            struct.read(input, version);
            return struct;
        }
        var rest = new ByteArrayOutputStream();
        List<Contents> taken = new ArrayList<>(keyedByField.size());
        for (BoundField field : schemas[version].fields()) {
            int start = input.buffer().position();
            KeyedArray keyed = keyedByField.get(field.def.name);
            if (keyed == null) {
                skip(field.def.type, input, flexible);
            } else {
                List<Element> items = keyed.items().readItems(input, version, flexible);
                if (!items.isEmpty()) {
                    taken.add(new Contents(keyed, items));
                    rest.writeBytes(flexible ? EMPTY_COMPACT_ARRAY : EMPTY_ARRAY);
                    continue;
                }
            }
            rest.writeBytes(input.bytesSince(start));
        }
        input.readElsewhere(ByteBuffer.wrap(rest.toByteArray()), struct, version);
        for (Contents contents : taken) {
            @SuppressWarnings("unchecked") // The items' class was taken from this getter's type.
            var collection = (ImplicitLinkedHashCollection<Element>)
                    contents.array().getter().invoke(struct);
            KeyedLists.fill(collection, contents.items());
        }
        return struct;
    }

    private List<Element> readItems(MeteredReader input, short version, boolean flexible)
            throws ReflectiveOperationException {
        List<Element> items = new ArrayList<>();
        for (int left = readLength(input, flexible); left > 0; left--) {
            items.add((Element) read(input, version, flexible));
        }
        return items;
    }

    private static void skip(Type type, MeteredReader input, boolean flexible) {
        if (type instanceof TaggedFields) {
            input.skipTaggedFields();
        } else if (type instanceof Schema schema) {
            boolean isNull = schema.isNullable() && input.readByte() < 0;
            for (BoundField field : isNull ? new BoundField[0] : schema.fields()) {
                skip(field.def.type, input, flexible);
            }
        } else if (type.isArray()) {
            for (int left = readLength(input, flexible); left > 0; left--) {
                skip(type.arrayElementType().orElseThrow(), input, flexible);
            }
        } else {
            type.read(input.buffer());
        }
    }

    /** Negative for a null array. */
    private static int readLength(MeteredReader input, boolean flexible) {
        int length = flexible ? input.readUnsignedVarint() - 1 : input.readInt();
        if (length > MAX_ITEMS) {
            throw new IllegalArgumentException("an array of " + length + " items, where the limit is " + MAX_ITEMS);
        }
        return length;
    }
}
