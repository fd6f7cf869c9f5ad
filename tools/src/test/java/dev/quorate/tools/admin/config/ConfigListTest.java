package dev.quorate.tools.admin.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class ConfigListTest {
    @Test
    void bracketsKeepCommasAndEqualsSignsInAValue() {
        assertThat(ConfigList.parse("a=1, b = [x,y=z] ,c=,d=p=q,e=[client_id=[a-z]+]"))
                .isEqualTo(Map.of("a", "1", "b", "x,y=z", "c", "", "d", "p=q", "e", "client_id=[a-z]+"));
    }

    @Test
    void anErrorSaysWhereWithoutRepeatingTheValue() {
        assertThatThrownBy(() -> ConfigList.parse("a=1,b=[hunter2"))
                .hasMessageContaining("character 5")
                .hasMessageNotContaining("hunter2");
    }
}
