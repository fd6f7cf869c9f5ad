package dev.quorate.system.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.errors.UnsupportedByAuthenticationException;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.apache.kafka.common.security.token.delegation.DelegationToken;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What operators have run into when they secured a KRaft cluster. */
class FieldCasesIT {
    @Test
    @Tag("long")
    void peersThatAreNotSuperUsersAreDeniedAndTheLogSaysWhy() throws Exception {
        try (var secured = new SecuredCluster(Cluster.builder().controllers(2, Kind.QUORATE), new MutualTls())) {
            List<ClusterNode> nodes = secured.cluster.nodes();
            nodes.forEach(node -> node.set("super.users", "User:admin").set("allow.everyone.if.no.acl.found", true));
            secured.cluster.format().start();
            Await.that("a denial names the principal and the setting")
                    .until(() -> nodes.stream()
                            .flatMap(node -> node.log().lines())
                            .anyMatch(line -> line.contains("User:node") && line.contains("super.users")));
            var quorum = SecuredCluster.quorumSeenBy(
                    secured.connect(nodes.get(0).awaitListening(), secured.settingsOf("admin")));
            assertThat(quorum.orElseThrow().errorCode()).isEqualTo(Errors.NOT_LEADER_OR_FOLLOWER.code());
            nodes.forEach(ClusterNode::requireRunning);
        }
    }

    @Test
    @Tag("long")
    void controllersUseScramFromTheirFormatAndLaterFromTheirLogs() throws Exception {
        var scheme = new Passwords(SecurityProtocol.SASL_PLAINTEXT, "SCRAM-SHA-256");
        var plan = Cluster.builder()
                .controllers(3, Kind.QUORATE)
                .brokers(1, Kind.QUORATE)
                .set("delegation.token.secret.key", Scheme.SECRET);
        try (var secured = new SecuredCluster(plan, scheme)) {
            secured.start();
            Admin admin = secured.adminThroughBrokers(secured.settingsOf("admin"));
            String changed = "changed-" + Scheme.SECRET;
            admin.alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(
                            "node", new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_256, 4096), changed)))
                    .all()
                    .get();
            DelegationToken token =
                    admin.createDelegationToken().delegationToken().get();
            secured.awaitAllVoters();

            secured.cluster.killAll();
            for (ClusterNode node : secured.cluster.nodes()) {
                node.set("listener.name.controller.scram-sha-256.sasl.jaas.config", scheme.login("node", changed) + ";")
                        .start();
            }
            secured.awaitAllVoters();

            Map<String, String> byToken = secured.settingsOf("admin");
            byToken.put(
                    "sasl.jaas.config",
                    scheme.login(token.tokenInfo().tokenId(), token.hmacAsBase64String()) + " tokenauth=true;");
            Admin holder = secured.adminThroughBrokers(byToken);
            holder.createTopics(List.of(new NewTopic("by-token", 1, (short) 1)))
                    .all()
                    .get();
            assertThatThrownBy(() ->
                            holder.createDelegationToken().delegationToken().get())
                    .hasCauseInstanceOf(UnsupportedByAuthenticationException.class);
        }
    }

    @Test
    @Tag("long")
    void renewedCertificatesAreUsedInBothDirections() throws Exception {
        try (var secured = new SecuredCluster(Cluster.builder().controllers(2, Kind.QUORATE), new MutualTls())) {
            var before = secured.start();
            ClusterNode leader = secured.cluster.node(before.leaderId());
            ClusterNode survivor = secured.cluster.node(3 - leader.id());
            // Under another authority, the two can elect only if the survivor both shows and trusts the new
            // certificates.
            var successor = new MutualTls();
            secured.secure(survivor, successor);
            secured.secure(leader, successor);
            leader.kill();
            leader.start();

            var renewed = secured.connect(survivor, secured.settingsOf("admin", successor));
            Await.that("a new leader is elected")
                    .until(
                            () -> SecuredCluster.quorumSeenBy(renewed).orElseThrow(),
                            quorum -> quorum.leaderEpoch() > before.leaderEpoch() && quorum.leaderId() >= 0);
            assertThat(SecuredCluster.quorumSeenBy(secured.connect(survivor, secured.settingsOf("admin"))))
                    .isEmpty();
        }
    }

    @Test
    void everyMatchingAclCountsAndFilesAreTheOwnersAlone() throws Exception {
        var plan = Cluster.builder()
                .controllers(1, Kind.QUORATE)
                .brokers(1, Kind.QUORATE)
                .set("allow.everyone.if.no.acl.found", true)
                .eachNode(node -> node.wrapWith("sh", "-c", "umask 0 && exec \"$@\"", "sh"));
        try (var secured = new SecuredCluster(plan, new Passwords(SecurityProtocol.SASL_SSL, "PLAIN"))) {
            secured.start();
            Admin admin = secured.adminThroughBrokers(secured.settingsOf("admin"));
            admin.createTopics(Stream.of("app", "app.hr.pay", "app.hr.pay.2", "app.shop", "other", "open")
                            .map(name -> new NewTopic(name, 1, (short) 1))
                            .toList())
                    .all()
                    .get();
            admin.createAcls(List.of(
                            onPrefix("a", "guest", AclPermissionType.ALLOW),
                            onPrefix("app.hr", "guest", AclPermissionType.DENY),
                            onPrefix("app.hr.pay.", "guest", AclPermissionType.ALLOW),
                            onPrefix("app.s", "someone", AclPermissionType.DENY),
                            onPrefix("other", "someone", AclPermissionType.ALLOW)))
                    .all()
                    .get();

            assertThat(secured.adminThroughBrokers(secured.settingsOf("guest"))
                            .listTopics()
                            .names()
                            .get())
                    .containsExactlyInAnyOrder("app", "app.shop", "open");

            for (ClusterNode node : secured.cluster.nodes()) {
                node.stop();
                try (Stream<Path> files = Files.walk(node.dataDirectory())) {
                    assertThat(files)
                            .hasSizeGreaterThan(3)
                            .allSatisfy(file -> assertThat(
                                            PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                                    .endsWith("------"));
                }
            }
        }
    }

    private static AclBinding onPrefix(String prefix, String user, AclPermissionType type) {
        return new AclBinding(
                new ResourcePattern(ResourceType.TOPIC, prefix, PatternType.PREFIXED),
                new AccessControlEntry("User:" + user, "*", AclOperation.DESCRIBE, type));
    }
}
