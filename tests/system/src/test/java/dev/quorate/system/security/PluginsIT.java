package dev.quorate.system.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.harness.Checkout;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.provider.EnvVarConfigProvider;
import org.apache.kafka.common.config.provider.FileConfigProvider;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginsIT {
    private static final Map<String, Class<?>> PLUGINS = Map.of(
            "authorizer.class.name", SamplePlugins.OwnTopics.class,
            "principal.builder.class", SamplePlugins.Teams.class,
            "create.topic.policy.class.name", SamplePlugins.FewPartitions.class,
            "alter.config.policy.class.name", SamplePlugins.FixedRetention.class,
            "listener.name.controller.plain.sasl.server.callback.handler.class", SamplePlugins.Passphrase.class);

    @TempDir
    Path installation;

    @Test
    void eachKindLoadsFromThePluginsDirectoryOrTheClassPath() throws Exception {
        Path jar = install();
        Path secrets = Files.writeString(installation.resolve("secrets.properties"), "passphrase=" + Scheme.SECRET);
        var plan = Cluster.builder().controllers(1, Kind.QUORATE).brokers(1, Kind.QUORATE);
        try (var secured = new SecuredCluster(plan, new Passwords(SecurityProtocol.SASL_PLAINTEXT, "PLAIN"))) {
            secured.cluster.format();
            for (ClusterNode node : secured.cluster.nodes()) {
                PLUGINS.forEach((key, type) -> node.set(key, type.getName()));
                node.set(
                                "listener.name.clients.plain.sasl.server.callback.handler.class",
                                SamplePlugins.Passphrase.class.getName())
                        .set("config.providers", "file,env")
                        .set("config.providers.file.class", FileConfigProvider.class.getName())
                        .set("config.providers.env.class", EnvVarConfigProvider.class.getName())
                        .set("sample.passphrase", "${file:" + secrets + ":passphrase}")
                        .set("sample.partitions", "${env:SAMPLE_PARTITIONS}")
                        .environment("SAMPLE_PARTITIONS", "2");
            }
            secured.cluster
                    .node(1)
                    .wrapWith(
                            "sh",
                            "-c",
                            "shift && exec \"$0\" \"$@\"",
                            installation.resolve("bin/quorate").toString())
                    .start()
                    .awaitListening();
            secured.cluster
                    .node(101)
                    .environment("CLASSPATH", jar.toString())
                    .start()
                    .awaitListening();

            Admin shop = secured.adminThroughBrokers(secured.settingsOf("shop"));
            create(shop, "shop.orders", 2);
            assertThatThrownBy(() -> create(shop, "bank.orders", 2))
                    .hasCauseInstanceOf(TopicAuthorizationException.class);
            assertThatThrownBy(() -> create(shop, "shop.wide", 3))
                    .hasCauseInstanceOf(PolicyViolationException.class)
                    .hasMessageContaining("At most 2");
            var retention = List.of(new AlterConfigOp(new ConfigEntry("retention.ms", "1"), AlterConfigOp.OpType.SET));
            assertThatThrownBy(() -> shop.incrementalAlterConfigs(
                                    Map.of(new ConfigResource(ConfigResource.Type.TOPIC, "shop.orders"), retention))
                            .all()
                            .get())
                    .hasCauseInstanceOf(PolicyViolationException.class);
        }
    }

    @Test
    @Tag("long")
    void oneThatCannotBeLoadedStopsTheStart() throws Exception {
        var keys = new ArrayList<>(PLUGINS.keySet());
        keys.add("config.providers.vault.class");
        for (String key : keys) {
            try (var secured = new SecuredCluster(
                    Cluster.builder().controllers(1, Kind.QUORATE),
                    new Passwords(SecurityProtocol.SASL_PLAINTEXT, "PLAIN"))) {
                ClusterNode node = secured.cluster.format().node(1).set(key, "com.example.Missing");
                if (!PLUGINS.containsKey(key)) {
                    node.set("config.providers", "vault");
                }
                assertThat(node.start().awaitExit()).as(key).isNotZero();
                assertThat(node.log())
                        .contains("com.example.Missing", "plugins directory")
                        .doesNotContain("\tat ");
            }
        }
    }

    private static void create(Admin admin, String topic, int partitions) throws Exception {
        admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1)))
                .all()
                .get();
    }

    /** Lays out an installation of this checkout with the plug-ins in it, and returns their jar. */
    private Path install() throws IOException {
        Files.copy(
                Checkout.launcher(),
                Files.createDirectory(installation.resolve("bin")).resolve("quorate"),
                StandardCopyOption.COPY_ATTRIBUTES);
        Files.createSymbolicLink(installation.resolve("tools"), Checkout.home().resolve("tools"));
        Path jar = Files.createDirectory(installation.resolve("plugins")).resolve("sample.jar");
        try (var output = new JarOutputStream(Files.newOutputStream(jar))) {
            for (Class<?> type : SamplePlugins.class.getNestMembers()) {
                String name = type.getName().replace('.', '/') + ".class";
                try (var bytes = type.getResourceAsStream("/" + name)) {
                    output.putNextEntry(new JarEntry(name));
                    bytes.transferTo(output);
                }
            }
        }
        return jar;
    }
}
