package dev.quorate.monitor;

import java.util.Locale;
import java.util.function.DoubleSupplier;

/**
 * One number, under its JMX name. Its Prometheus name follows from that, in the form that JMX exporters give Kafka's.
 *
 * @param name the {@code name} of a bean with one value or, if it has dashes or is in lower case, an attribute
 */
record Gauge(String domain, String type, String name, String help, DoubleSupplier value) {
    /** Kafka names its meters so. Of a meter we keep the count, from which any monitoring system derives the rate. */
    private static final String METER_SUFFIX = "PerSec";

    boolean isCounter() {
        return name.endsWith(METER_SUFFIX);
    }

    private boolean isAttribute() {
        return Character.isLowerCase(name.charAt(0));
    }

    String bean() {
        return domain + ":type=" + type + (isAttribute() ? "" : ",name=" + name);
    }

    String attribute() {
        return isAttribute() ? name : isCounter() ? "Count" : "Value";
    }

    String prometheusName() {
        return (domain + "_" + type + "_" + name.replace(METER_SUFFIX, ""))
                .toLowerCase(Locale.ROOT)
                .replace('.', '_')
                .replace('-', '_');
    }
}
