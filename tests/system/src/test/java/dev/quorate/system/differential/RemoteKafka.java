package dev.quorate.system.differential;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Properties;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.image.loader.MetadataLoader;

/** A stock controller, unchanged but for its clock. Its server classes are on this process's class path only. */
public final class RemoteKafka implements Time {
    private static final long POLL_NANOS = 50_000;

    public static void main(String[] arguments) throws ReflectiveOperationException, IOException {
        Class<?> configType = Class.forName("kafka.server.KafkaConfig");
        Object config = configType.getMethod("fromProps", Properties.class).invoke(null, Utils.loadProps(arguments[0]));
        Class<?> serverType = Class.forName("kafka.server.KafkaRaftServer");
        Object server = serverType.getConstructor(configType, Time.class).newInstance(config, new RemoteKafka());
        serverType.getMethod("startup").invoke(server);

        Field sharedField = serverType.getDeclaredField("sharedServer");
        sharedField.setAccessible(true);
        Object shared = sharedField.get(server);
        var loader = (MetadataLoader) shared.getClass().getMethod("loader").invoke(shared);
        Method drain = MetadataLoader.class.getDeclaredMethod("waitForAllEventsToBeHandled");
        drain.setAccessible(true);
        // Kafka acknowledges a write before its own authorizer and caches have seen it.
        Remote.serve(offset -> {
            while (loader.lastAppliedOffset() < offset) {
                LockSupport.parkNanos(POLL_NANOS);
            }
            try {
                drain.invoke(loader);
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("Kafka's loader has changed", e);
            }
        });
    }

    @Override
    public long milliseconds() {
        return SYSTEM.milliseconds();
    }

    @Override
    public long nanoseconds() {
        return SYSTEM.nanoseconds() + Remote.jumpedNanos();
    }

    @Override
    public void sleep(long ms) {
        SYSTEM.sleep(ms);
    }
}
