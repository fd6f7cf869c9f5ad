package dev.quorate.node.foundation.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.Configurable;
import org.junit.jupiter.api.Test;

class PluginsTest {
    public static final class Greeter implements Configurable {
        String greeting;

        @Override
        public void configure(Map<String, ?> configs) {
            greeting = Objects.requireNonNull((String) configs.get("greeting"), "no greeting");
        }
    }

    @Test
    void aPluginIsConfiguredWithTheNodesSettings() {
        var raw = new RawSettings(Map.of("key", Greeter.class.getName(), "greeting", "hello"));
        assertThat(Plugins.load(raw, "key", Greeter.class).orElseThrow().greeting)
                .isEqualTo("hello");
        assertThat(Plugins.load(raw, "unset", Greeter.class)).isEmpty();
    }

    @Test
    void oneThatCannotBeLoadedIsNamedWithTheCause() {
        assertThatThrownBy(() -> load("com.example.Missing", Object.class))
                .hasMessageContainingAll("com.example.Missing", "plugins directory");
        assertThatThrownBy(() -> load("java.lang.String", Configurable.class))
                .hasMessageContaining("does not implement");
        assertThatThrownBy(() -> load("java.lang.Integer", Object.class)).hasMessageContaining("public constructor");
        assertThatThrownBy(() -> load(Greeter.class.getName(), Object.class))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining("no greeting");
    }

    private static void load(String className, Class<?> type) {
        Plugins.load("key", className, type, Map.of());
    }
}
