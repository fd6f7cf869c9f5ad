package dev.quorate.node.replica.health;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.node.foundation.loop.ManualTime;
import dev.quorate.node.role.Replica;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

class TestWritesTest {
    @Test
    void howeverOftenItIsAskedOneIsUnderWayAndTheyKeepTheirSpacing() {
        var proposed = new AtomicInteger();
        var replica = (Replica) Proxy.newProxyInstance(
                Replica.class.getClassLoader(),
                new Class<?>[] {Replica.class},
                (proxy, method, arguments) -> proposed.incrementAndGet());
        var time = new ManualTime();
        var writes = new TestWrites(replica, time);

        for (int ms = 0; ms < 1000; ms++) {
            writes.request();
            time.advance(1);
        }
        assertThat(proposed).hasValue(1);

        writes.fail(Errors.NOT_CONTROLLER, "");
        for (int ms = 0; ms < 1000; ms++) {
            writes.request();
            writes.complete(true, 0);
            time.advance(1);
        }
        assertThat(proposed).hasValue(11);
    }
}
