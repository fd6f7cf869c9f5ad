package dev.quorate.node.catalog.acl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.AccessControlEntryRecord;
import dev.quorate.image.record.Acl;
import dev.quorate.node.foundation.loop.ManualTime;
import dev.quorate.node.foundation.settings.AuthorizerSettings;
import dev.quorate.node.protocol.TestCall;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.auth.Permissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.errors.UnknownServerException;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.junit.jupiter.api.Test;

class ImageAuthorizerTest {
    private final List<String> log = new ArrayList<>();
    private final ManualTime time = new ManualTime();
    private final ImageAuthorizer authorizer = new ImageAuthorizer(
            new AuthorizerSettings(Optional.of(AuthorizerSettings.STANDARD), Set.of("User:root"), true),
            new DenialLog(time, log::add));

    @Test
    void onlySuperUsersPassBeforeTheAclsHaveLoaded() {
        assertThat(of("root").allowsOnCluster(AclOperation.CLUSTER_ACTION)).isTrue();
        assertThatThrownBy(() -> of("peer").allowsOnCluster(AclOperation.CLUSTER_ACTION))
                .isInstanceOf(UnknownServerException.class);
        assertThat(log).singleElement().asString().contains("User:peer", "super.users");

        authorizer.onImage(MetadataImage.EMPTY);
        assertThat(of("peer").allowsOnCluster(AclOperation.CLUSTER_ACTION)).isTrue();
    }

    @Test
    void aResourceWithAclsForOthersIsClosedAndAPeerIsToldTheSetting() {
        guard(ResourceType.CLUSTER);

        assertThat(of("peer")
                        .allowsSilently(AclOperation.CLUSTER_ACTION, ResourceType.CLUSTER, Permissions.CLUSTER_NAME))
                .isFalse();
        assertThat(log).isEmpty();
        assertThat(of("peer").allowsOnCluster(AclOperation.CLUSTER_ACTION)).isFalse();
        assertThat(log)
                .singleElement()
                .asString()
                .contains("User:peer", "CLUSTER_ACTION", "127.0.0.1", "Fetch", "super.users");
    }

    @Test
    void aNameThatBeginsWithAStarDoesNotEscapeTheWildcard() {
        guard(ResourceType.GROUP);

        assertThat(of("eve").allows(AclOperation.READ, ResourceType.GROUP, "*sly"))
                .isFalse();
        assertThat(of("other").allows(AclOperation.READ, ResourceType.GROUP, "*sly"))
                .isTrue();
    }

    @Test
    void namesCannotForgeALine() {
        guard(ResourceType.TOPIC);

        of("eve\"\nDenied")
                .allows(AclOperation.READ, ResourceType.TOPIC, "\u001b[2J" + (char) 0x2028 + "x".repeat(10_000));

        assertThat(log)
                .singleElement()
                .asString()
                .contains("\"User:eve\\\"\\u000aDenied\"")
                .matches("\\p{Print}{1,500}");
    }

    @Test
    void oneCallerCanNeitherFloodTheLogNorSilenceOthers() {
        guard(ResourceType.TOPIC);
        IntStream.range(0, 1000).forEach(i -> of("eve").allows(AclOperation.READ, ResourceType.TOPIC, "t" + i));
        assertThat(log).hasSize(DenialLog.LINES_A_PRINCIPAL);

        of("bob").allows(AclOperation.READ, ResourceType.TOPIC, "t");
        assertThat(log).last().asString().contains("User:bob", "995 earlier");

        IntStream.range(0, 1000).forEach(i -> of("eve" + i).allows(AclOperation.READ, ResourceType.TOPIC, "t"));
        assertThat(log).hasSize(DenialLog.LINES_A_PERIOD);

        time.advance(DenialLog.PERIOD_MS);
        of("eve").allows(AclOperation.READ, ResourceType.TOPIC, "t");
        assertThat(log).hasSize(DenialLog.LINES_A_PERIOD + 1);
    }

    private void guard(ResourceType type) {
        Acl forSomeoneElse = new Acl(
                type.code(),
                "*",
                Acl.LITERAL,
                "User:other",
                "*",
                AclOperation.ALL.code(),
                AclPermissionType.ALLOW.code());
        authorizer.onImage(MetadataImage.EMPTY.apply(new AccessControlEntryRecord(new UUID(1, 1), forSomeoneElse)));
    }

    private Permissions of(String user) {
        return authorizer.permissionsOf(TestCall.caller(user, SecurityProtocol.SSL), Apis.FETCH, (short) 17);
    }
}
