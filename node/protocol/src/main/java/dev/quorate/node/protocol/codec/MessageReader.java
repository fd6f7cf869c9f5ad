package dev.quorate.node.protocol.codec;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.protocol.Message;
import org.apache.kafka.common.protocol.types.BoundField;
import org.apache.kafka.common.protocol.types.Schema;
import org.apache.kafka.common.utils.internals.ImplicitLinkedHashCollection;
import org.apache.kafka.common.utils.internals.ImplicitLinkedHashCollection.Element;
import org.jspecify.annotations.Nullable;

/**
 * Reads one of Kafka's generated classes. Their own code decodes every field, but it must not build the keyed arrays,
 * which is slow for some keys (see {@link KeyedLists}). So where one begins, the items are read one by one, the
 * generated code is told that the array is empty, and the items are put in afterwards.
 */
public final class MessageReader<M extends Message> {
    private static final String MESSAGE_PACKAGE = "org.apache.kafka.common.message.";

    /** The generated code's limit on any array. */
    private static final int MAX_ITEMS = 1_000_000;

    /** So few bytes hold too few items for any choice of keys to slow Kafka's table down. */
    static final int HARMLESS_BYTES = 256;

    private record KeyedArray(Method getter, MessageReader<?> items) {}

    private record Loaded(Constructor<?> constructor, Schema[] schemas, Map<String, KeyedArray> keyedByField) {}

    private final String className;
    private volatile @Nullable Loaded loaded;

    /** The class is loaded on first use, because loading those of all APIs costs a cold JVM half a second. */
    public MessageReader(String className) {
        this.className = className;
    }

    @SuppressWarnings("unchecked") // ApisTest checks each API's type arguments against its name.
    public M read(MeteredReader input, short version) {
        try {
            Loaded type = load();
            var message = (M) type.constructor().newInstance();
            if (input.remaining() <= HARMLESS_BYTES || type.keyedByField().isEmpty()) {
                message.read(input, version);
            } else {
                new Reading(type, input, version).into(message);
            }
            return message;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("kafka-clients has no usable " + className, e);
        }
    }

    @SuppressWarnings("unchecked") // As for read.
    public M create() {
        try {
            return (M) load().constructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("kafka-clients has no usable " + className, e);
        }
    }

    private Loaded load() throws ReflectiveOperationException {
        Loaded known = loaded;
        if (known == null) {
            Class<?> type = Class.forName(MESSAGE_PACKAGE + className);
            var schemas = (Schema[]) type.getField("SCHEMAS").get(null);
            known = new Loaded(type.getConstructor(), schemas, keyedArrays(type, schemas));
            loaded = known;
        }
        return known;
    }

    /** Leaves out tagged fields, whose keyed arrays are short lists of endpoints or features, in responses only. */
    private static Map<String, KeyedArray> keyedArrays(Class<?> type, Schema[] schemas) throws NoSuchMethodException {
        Map<String, KeyedArray> keyed = new HashMap<>();
        for (Schema schema : schemas) {
            for (BoundField field : schema == null ? new BoundField[0] : schema.fields()) {
                if (field.def.type.arrayElementType().orElse(null) instanceof Schema) {
                    Method getter = type.getMethod(camelCase(field.def.name));
                    if (ImplicitLinkedHashCollection.class.isAssignableFrom(getter.getReturnType())) {
                        String name = getter.getReturnType().getName();
                        String items = name.substring(name.lastIndexOf('.') + 1, name.lastIndexOf("Collection"));
                        keyed.put(field.def.name, new KeyedArray(getter, new MessageReader<>(items)));
                    }
                }
            }
        }
        return keyed;
    }

    private static String camelCase(String snakeCase) {
        var name = new StringBuilder(snakeCase);
        for (int at = name.indexOf("_"); at >= 0; at = name.indexOf("_")) {
            name.deleteCharAt(at).setCharAt(at, Character.toUpperCase(name.charAt(at)));
        }
        return name.toString();
    }

    /** One structure that has keyed arrays, while the generated code reads it. */
    private static final class Reading implements MeteredReader.ArrayInterceptor {
        private final Map<String, KeyedArray> keyedByField;
        private final BoundField[] fields;
        private final MeteredReader input;
        private final short version;
        private final List<KeyedArray> arrays = new ArrayList<>(2);
        private final List<List<Element>> contents = new ArrayList<>(2);
        private int nextField;

        Reading(Loaded type, MeteredReader input, short version) {
            this.keyedByField = type.keyedByField();
            this.fields = type.schemas()[version].fields();
            this.input = input;
            this.version = version;
        }

        @SuppressWarnings("unchecked") // The items' class was taken from the getter's type.
        void into(Message message) throws ReflectiveOperationException {
            interceptNextArray();
            message.read(input, version);
            for (int i = 0; i < arrays.size(); i++) {
                if (!contents.get(i).isEmpty()) {
                    Object empty = arrays.get(i).getter().invoke(message);
                    KeyedLists.fill((ImplicitLinkedHashCollection<Element>) empty, contents.get(i));
                }
            }
        }

        private void interceptNextArray() {
            for (int field = nextField; field < fields.length; field++) {
                KeyedArray array = keyedByField.get(fields[field].def.name);
                if (array != null) {
                    input.interceptArrayAfter(Arrays.asList(fields).subList(nextField, field), this);
                    arrays.add(array);
                    nextField = field + 1;
                    return;
                }
            }
        }

        @Override
        public void readItems(int count) {
            if (count > MAX_ITEMS) {
                throw new IllegalArgumentException("an array of " + count + " items, where the limit is " + MAX_ITEMS);
            }
            MessageReader<?> reader = arrays.get(contents.size()).items();
            List<Element> items = new ArrayList<>();
            while (items.size() < count) {
                items.add((Element) reader.read(input, version));
            }
            contents.add(items);
            interceptNextArray();
        }
    }
}
