package dev.quorate.node.catalog.acl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.settings.SettingsException;
import dev.quorate.node.foundation.settings.TestSettings;
import dev.quorate.node.protocol.TestCall;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.auth.Permissions;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.UnknownServerException;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.apache.kafka.metadata.authorizer.StandardAuthorizer;
import org.apache.kafka.server.authorizer.Action;
import org.junit.jupiter.api.Test;

class PluginAuthorizerTest {
    public static final class BuiltOnInternals extends StandardAuthorizer {}

    @Test
    void isStartedAskedAndClosed() {
        try (NodeAuthorizer authorizer = open("memory.start=now")) {
            assertThat(MemoryAuthorizer.latest.server.clusterResource().clusterId())
                    .isEqualTo("cluster");
            assertThat(MemoryAuthorizer.latest.server.earlyStartListeners()).containsExactly("CONTROLLER");

            assertThat(of(authorizer, "bob").allows(AclOperation.READ, ResourceType.TOPIC, "t"))
                    .isFalse();
            assertThat(of(authorizer, "bob").allowsSilently(AclOperation.READ, ResourceType.TOPIC, "t"))
                    .isFalse();
            assertThat(MemoryAuthorizer.latest.asked)
                    .extracting(Action::logIfDenied)
                    .containsExactly(true, false);
        }
        assertThat(MemoryAuthorizer.latest.closed).isTrue();
    }

    @Test
    void untilItIsReadyOnlySuperUsersArePutToIt() {
        NodeAuthorizer authorizer = open("memory.start=later");

        assertThatThrownBy(() -> of(authorizer, "bob").allowsOnCluster(AclOperation.ALTER))
                .hasMessageContaining("not loaded");
        of(authorizer, "root").allowsOnCluster(AclOperation.ALTER);
        MemoryAuthorizer.latest.ready.complete(null);
        of(authorizer, "bob").allowsOnCluster(AclOperation.ALTER);

        assertThat(MemoryAuthorizer.latest.asked).hasSize(2);
    }

    @Test
    void itsFailureRefusesTheRequestWithoutItsMessage() {
        assertThatThrownBy(() ->
                        of(open("memory.start=now"), "bob").allows(AclOperation.READ, ResourceType.TOPIC, "crash"))
                .isInstanceOf(UnknownServerException.class)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void oneThatCannotWorkStopsTheStart() {
        assertThatThrownBy(() -> open("memory.start=never"))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining("no backend");
        assertThatThrownBy(() -> open("authorizer.class.name=com.example.Missing"))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining("class path");
        assertThatThrownBy(() -> open("authorizer.class.name=" + BuiltOnInternals.class.getName()))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining("internal");
    }

    private static NodeAuthorizer open(String setting) {
        return Authorizers.open(
                TestSettings.controller(
                        "authorizer.class.name=" + MemoryAuthorizer.class.getName(), "super.users=User:root", setting),
                "cluster",
                Clock.SYSTEM,
                Runnable::run);
    }

    private static Permissions of(NodeAuthorizer authorizer, String user) {
        return authorizer.permissionsOf(TestCall.caller(user, SecurityProtocol.SSL), Apis.METADATA, (short) 1);
    }
}
