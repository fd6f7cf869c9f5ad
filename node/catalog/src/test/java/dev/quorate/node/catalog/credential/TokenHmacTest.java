package dev.quorate.node.catalog.credential;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import javax.crypto.spec.SecretKeySpec;
import org.apache.kafka.security.DelegationTokenManager;
import org.junit.jupiter.api.Test;

class TokenHmacTest {
    @Test
    void stockBrokersDeriveTheSameSecret() {
        var key = new SecretKeySpec("clé".getBytes(StandardCharsets.UTF_8), "HmacSHA512");

        assertThat(new TokenHmac("clé").of("token-id")).isEqualTo(DelegationTokenManager.createHmac("token-id", key));
    }
}
