package dev.quorate.system.monitor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.tools.attach.VirtualMachine;
import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterBuilder;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.ControllerClient;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Ports;
import dev.quorate.harness.Processes;
import dev.quorate.harness.StandInBrokers;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;
import org.apache.kafka.common.message.BrokerRegistrationResponseData;
import org.junit.jupiter.api.Test;

class MonitorIT {
    private static final String LISTENER = "quorate.http.listener";
    private static final String HOSTILE = "<img src=x onerror=alert(1)></td><script>alert(2)</script>";
    private static final Path HOME = Path.of(System.getProperty("quorate.home"));

    private final HttpClient http = HttpClient.newHttpClient();

    @Test
    void everyRoleReportsItselfAndLivenessOutlastsTheQuorum() throws Exception {
        try (Cluster cluster =
                monitored().controllers(2, Kind.QUORATE).observers(1).start()) {
            ClusterNode leader = cluster.awaitLeader();
            ClusterNode follower = cluster.node(3 - leader.id());
            ClusterNode observer = cluster.observers().get(0);
            cluster.standInBrokers(3);
            cluster.client().createTopic("orders", 6, 3);
            cluster.nodes()
                    .forEach(node -> Await.that(node + " is ready")
                            .until(() -> get(node, "/health/ready").statusCode() == 200));

            String metrics = get(leader, "/metrics").body();
            assertThat(metrics)
                    .contains("kafka_controller_kafkacontroller_activecontrollercount 1.0")
                    .contains("kafka_controller_kafkacontroller_globalpartitioncount 6.0")
                    .containsPattern("quorate_commit_latency_seconds_count [1-9]")
                    .containsPattern("quorate_sync_latency_seconds_count [1-9]");
            Await.that("every metric that the alerts use exists")
                    .untilAsserted(() -> assertThat(get(leader, "/metrics").body()
                                    + get(observer, "/metrics").body())
                            .contains(metricsInAlertRules()));
            assertThat(jmx(leader, "kafka.controller:type=KafkaController,name=GlobalTopicCount"))
                    .isEqualTo(1.0);

            leader.kill();
            Await.that("the follower is not ready")
                    .until(() -> get(follower, "/health/ready").statusCode() == 503);
            assertThat(get(follower, "/health/live").statusCode()).isEqualTo(200);
            assertThat(get(observer, "/health/ready").statusCode()).isEqualTo(200);
        }
    }

    @Test
    void thePageShowsHostileNamesAsText() throws Exception {
        assumeTrue(
                Processes.run(new ProcessBuilder("sh", "-c", "command -v chromium"))
                                .exitCode()
                        == 0,
                "Chromium is not installed");
        try (Cluster cluster =
                monitored().controllers(3, Kind.QUORATE).observers(1).start()) {
            populate(cluster);

            String page = browse(cluster, cluster.awaitLeader(), "?q=ord");

            assertThat(page)
                    .contains(
                            "&lt;img src=x onerror=alert(1)&gt;",
                            "<td>orders</td>",
                            "topic added",
                            "leader",
                            "follower")
                    .doesNotContain("<img", "<script>alert", "<td>payments</td><td");
        }
    }

    @Test
    void withAnAuthorizerNoNameLeavesTheNode() throws Exception {
        try (Cluster cluster = monitored()
                .controllers(1, Kind.QUORATE)
                .set("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
                .set("super.users", "User:ANONYMOUS")
                .start()) {
            populate(cluster);

            for (String path : List.of("/status.json", "/topics.json?q=ord", "/metrics")) {
                assertThat(get(cluster.node(1), path).body()).doesNotContain("orders", "retention", "onerror", "rack-");
            }
            assertThat(get(cluster.node(1), "/topics.json?q=ord").body()).contains("\"matches\":0");
        }
    }

    private static ClusterBuilder monitored() {
        return Cluster.builder().eachNode(node -> node.set(LISTENER, "127.0.0.1:" + Ports.next()));
    }

    private void populate(Cluster cluster) {
        ClusterNode leader = cluster.awaitLeader();
        ControllerClient client = cluster.client();
        cluster.standInBrokers(3);
        client.call(
                StandInBrokers.registration(cluster.id(), 7).setRack(HOSTILE), BrokerRegistrationResponseData.class);
        Await.that("a first change is shown").until(() -> {
            client.call(StandInBrokers.registration(cluster.id(), 8), BrokerRegistrationResponseData.class);
            return get(leader, "/status.json").body().contains("\"what\"");
        });
        client.createTopic("orders", 12, 3);
        client.createTopic("payments", 3, 2);
        client.setTopicConfig("orders", "retention.ms", "1000");
        Await.that("the last change is shown")
                .until(() -> get(leader, "/status.json").body().contains("config added"));
    }

    /** Returns the page's elements after it has run for a while, and leaves a screenshot among the cluster's logs. */
    private static String browse(Cluster cluster, ClusterNode node, String query) {
        var command = new ArrayList<>(List.of(
                "chromium",
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--user-data-dir=" + cluster.directory().resolve("browser"),
                "--window-size=1200,1100",
                "--virtual-time-budget=8000",
                "--screenshot=" + cluster.directory().resolve("page.png"),
                "--dump-dom",
                "http://" + node.settings().get(LISTENER) + "/" + query));
        if (System.getProperty("user.name").equals("root")) {
            command.add(1, "--no-sandbox");
        }
        return Processes.run(new ProcessBuilder(command)).successfulOutput();
    }

    private static List<String> metricsInAlertRules() throws IOException {
        List<String> names = Pattern.compile("\\b(kafka|quorate)_\\w+")
                .matcher(Files.readString(HOME.resolve("config/prometheus-alerts.yml")))
                .results()
                .map(MatchResult::group)
                .toList();
        assertThat(names).isNotEmpty();
        return names;
    }

    @SuppressWarnings("BanJNDI") // The address is that of our own child process.
    private static Object jmx(ClusterNode node, String bean) throws Exception {
        VirtualMachine machine =
                VirtualMachine.attach(Long.toString(node.process().pid()));
        try (JMXConnector connector =
                JMXConnectorFactory.connect(new JMXServiceURL(machine.startLocalManagementAgent()))) {
            var beans = connector.getMBeanServerConnection();
            Await.that(bean + " is published").until(() -> beans.isRegistered(new ObjectName(bean)));
            return beans.getAttribute(new ObjectName(bean), "Value");
        } finally {
            machine.detach();
        }
    }

    private HttpResponse<String> get(ClusterNode node, String path) throws IOException, InterruptedException {
        URI uri = URI.create("http://" + node.settings().get(LISTENER) + path);
        return http.send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString());
    }
}
