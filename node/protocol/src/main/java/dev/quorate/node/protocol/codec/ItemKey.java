package dev.quorate.node.protocol.codec;

import java.lang.reflect.Method;
import java.math.BigInteger;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.kafka.common.Uuid;

/**
 * A key field of one of Kafka's generated classes, reached through its public accessors. The generated hash code is
 * {@code 31 * (31 * first + second) + ...} over the key fields, so one of them can give an item any hash code.
 *
 * @param inverse of the power of 31 by which this field's hash code is multiplied, modulo 2^32
 */
record ItemKey(Method getter, Method setter, IntFunction<Object> valueWithHashCode, int inverse) {
    private static final Map<Class<?>, IntFunction<Object>> VALUES_WITH_HASH_CODE = Map.of(
            String.class, ItemKey::stringWithHashCode,
            Uuid.class, hash -> new Uuid(0, Integer.toUnsignedLong(hash)),
            int.class, hash -> hash,
            short.class, hash -> (short) hash);

    private static final ClassValue<ItemKey> BY_CLASS = new ClassValue<>() {
        @Override
        protected ItemKey computeValue(Class<?> type) {
            try {
                return find(type);
            } catch (ReflectiveOperationException e) {
                throw new LinkageError(type + " has no usable key", e);
            }
        }
    };

    static ItemKey of(Object item) {
        return BY_CLASS.get(item.getClass());
    }

    /** Runs the action while the item has this hash code, and then gives the item its own key back. */
    void withHashCode(Object item, int hash, Runnable action) {
        try {
            Object own = getter.invoke(item);
            setter.invoke(item, valueWithHashCode.apply(0));
            setter.invoke(item, valueWithHashCode.apply((hash - item.hashCode()) * inverse));
            action.run();
            setter.invoke(item, own);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(item.getClass() + " has no usable key", e);
        }
    }

    /** A key field is one whose setter changes the hash code. */
    private static ItemKey find(Class<?> type) throws ReflectiveOperationException {
        Object sample = type.getConstructor().newInstance();
        for (Method getter : type.getMethods()) {
            IntFunction<Object> values = VALUES_WITH_HASH_CODE.get(getter.getReturnType());
            for (Method setter : type.getMethods()) {
                if (values != null && setter.getName().equalsIgnoreCase("set" + getter.getName())) {
                    setter.invoke(sample, values.apply(0));
                    int base = sample.hashCode();
                    setter.invoke(sample, values.apply(1));
                    var factor = BigInteger.valueOf(sample.hashCode() - base);
                    if (factor.signum() != 0) {
                        int inverse = factor.modInverse(BigInteger.TWO.pow(32)).intValue();
                        return new ItemKey(getter, setter, values, inverse);
                    }
                }
            }
        }
        throw new NoSuchMethodException("no setter changes the hash code");
    }

    /** A string's hash code is its characters read as digits in base 31. */
    private static String stringWithHashCode(int hash) {
        char[] digits = new char[7];
        long rest = Integer.toUnsignedLong(hash);
        for (int place = digits.length - 1; place >= 0; place--, rest /= 31) {
            digits[place] = (char) (rest % 31);
        }
        return new String(digits);
    }
}
