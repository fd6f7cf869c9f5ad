package dev.quorate.node.foundation.settings;

import static dev.quorate.node.foundation.settings.TestSettings.controller;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.quorate.node.foundation.settings.SettingsAudit.Ignored;
import dev.quorate.node.foundation.settings.SettingsAudit.Kind;
import dev.quorate.node.foundation.settings.key.ConfigKeys;
import java.util.List;
import org.junit.jupiter.api.Test;

class SettingsAuditTest {
    @Test
    void keysWithoutEffectAreAcceptedAndListed() {
        List<Ignored> ignored = SettingsAudit.ignored(controller(
                        "confluent.balancer.enable=true",
                        "log.retention.hour=1",
                        "log.retention.ms=1",
                        "num.io.threads=8",
                        "listener.name.controller.scram-sha-256.sasl.jaas.config=x",
                        "ssl.protocol=TLSv1.3")
                .raw());
        assertThat(ignored)
                .extracting(Ignored::key, Ignored::kind)
                .containsExactly(
                        tuple("confluent.balancer.enable", Kind.UNKNOWN),
                        tuple("log.retention.hour", Kind.UNKNOWN),
                        tuple("log.retention.ms", Kind.BROKER_ONLY),
                        tuple("num.io.threads", Kind.MEANINGLESS_HERE));
        assertThat(ignored.get(1).reason()).contains("Did you mean log.retention.hours?");
    }

    @Test
    void aStrayLineOfAKeyIsNotRepeated() {
        assertThat(SettingsAudit.ignored(
                        controller("MIIEvQIBADANBgkqhkiG9w0BAQEFAASC=").raw()))
                .extracting(Ignored::key)
                .containsExactly("MIIE...");
    }

    @Test
    void aSecurityPluginMayHaveKeysOfItsOwn() {
        RawSettings raw = controller("ssl.engine.factory.class=com.example.Factory", "ssl.vault.path=/x")
                .raw();
        assertThat(SettingsAudit.ignored(raw)).extracting(Ignored::key).containsExactly("ssl.vault.path");
    }

    @Test
    void everyHonouredKeyIsOneOfKafkas() {
        assertThat(SettingUse.HONOURED)
                .filteredOn(key -> ConfigKeys.broker().find(key) == null && !key.startsWith("quorate."))
                .containsExactlyInAnyOrder("super.users", "allow.everyone.if.no.acl.found");
    }
}
