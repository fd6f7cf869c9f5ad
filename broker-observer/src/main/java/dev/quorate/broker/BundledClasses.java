package dev.quorate.broker;

import dev.quorate.node.foundation.settings.SettingsException;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.Uuid;

/** Fits an application's settings to the library's jars, in which Kafka's classes have moved to another package. */
public final class BundledClasses {
    /** Put together at run time, because relocation rewrites every constant that looks like this package. */
    private static final String KAFKA = String.join(".", "org", "apache", "kafka", "");

    private static final String AS_USERS_WRITE_IT = KAFKA + "common.";
    private static final String AS_BUNDLED = Uuid.class.getPackageName() + ".";

    private BundledClasses() {}

    /** Throws a {@link SettingsException} for a plug-in, which cannot implement an interface that has moved. */
    public static Map<String, String> adapt(Map<String, String> settings) {
        var adapted = new HashMap<>(settings);
        if (!AS_BUNDLED.equals(AS_USERS_WRITE_IT)) {
            adapted.replaceAll(BundledClasses::adapt);
        }
        return adapted;
    }

    private static String adapt(String key, String value) {
        boolean namesPlugin = key.endsWith(".class") || key.endsWith(".class.name");
        String text = value.strip();
        if ((namesPlugin || key.endsWith("sasl.jaas.config")) && text.startsWith(AS_USERS_WRITE_IT)) {
            return AS_BUNDLED + text.substring(AS_USERS_WRITE_IT.length());
        }
        if (namesPlugin && !text.isEmpty() && !text.startsWith(KAFKA)) {
            throw new SettingsException(
                    key + " names " + text + ", but this jar has its own copy of Kafka's interfaces,"
                            + " and so takes only Kafka's own classes. For an observer, depend on quorate-broker-observer"
                            + " instead; for a cluster, run the quorate command.");
        }
        return value;
    }
}
