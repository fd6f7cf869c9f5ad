package dev.quorate.controller.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.node.foundation.settings.TestSettings;
import java.util.Map;
import org.apache.kafka.server.policy.AlterConfigPolicy;
import org.junit.jupiter.api.Test;

class PoliciesTest {
    public static final class Closing implements AlterConfigPolicy {
        private boolean closed;

        @Override
        public void validate(RequestMetadata request) {}

        @Override
        public void configure(Map<String, ?> configs) {}

        @Override
        public void close() {
            closed = true;
            throw new IllegalStateException("A plug-in may fail at anything");
        }
    }

    @Test
    void aPolicyIsClosedAndItsFailureToDoSoStopsNothing() {
        var policies =
                Policies.load(TestSettings.controller("alter.config.policy.class.name=" + Closing.class.getName()));

        policies.close();

        assertThat(((Closing) policies.alterConfig().orElseThrow()).closed).isTrue();
    }
}
