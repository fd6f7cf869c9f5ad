package dev.quorate.node.catalog.feature;

import dev.quorate.image.record.FeatureRange;
import dev.quorate.image.record.RegisterBrokerRecord;
import org.jspecify.annotations.Nullable;

/**
 * How a Quorate broker says that it stores no messages: it claims a feature that no cluster turns on. Stock controllers
 * copy the claim into the registration.
 */
public final class MetadataOnly {
    public static final FeatureRange MARK = new FeatureRange("quorate.metadata.only", (short) 0, (short) 1);

    private MetadataOnly() {}

    public static boolean marks(RegisterBrokerRecord broker) {
        return broker.feature(MARK.name()) != null;
    }

    /** The first broker that stores messages, fenced or not. */
    public static @Nullable RegisterBrokerRecord findRealBroker(Iterable<RegisterBrokerRecord> brokers) {
        for (RegisterBrokerRecord broker : brokers) {
            if (!marks(broker)) {
                return broker;
            }
        }
        return null;
    }
}
