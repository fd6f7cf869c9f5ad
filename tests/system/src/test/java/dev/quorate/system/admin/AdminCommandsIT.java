package dev.quorate.system.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Ports;
import dev.quorate.harness.Result;
import org.apache.kafka.common.message.ControllerRegistrationRequestData;
import org.apache.kafka.common.message.ControllerRegistrationResponseData;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The everyday commands, each through a broker and straight against the controller. */
class AdminCommandsIT {
    private static final String BROKER = "server";
    private static final String CONTROLLER = "controller";

    private static Cluster cluster;

    @BeforeAll
    static void start() {
        cluster = Cluster.builder()
                .controllers(1, Kind.QUORATE)
                .brokers(1, Kind.QUORATE)
                .set("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
                .set("super.users", "User:ANONYMOUS")
                // Listings from the controller then come from a snapshot and the log after it.
                .set("metadata.log.max.record.bytes.between.snapshots", 2000)
                .formatWith("--release-version", "4.1")
                .start();
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {BROKER, CONTROLLER})
    void topics(String via) {
        String name = via + ".a";
        assertThat(ok(via, "topics --create --partitions 2 --config retention.ms=5 --topic " + name))
                .isEqualTo("Created topic " + name + ".\n");
        ok(via, "topics --create --replica-assignment 101 --topic " + via + "-a");
        assertThat(failure(via, "topics --create --topic " + name)).contains("TOPIC_ALREADY_EXISTS");
        assertThat(ok(via, "topics --create --if-not-exists --topic " + name)).isEmpty();
        ok(via, "topics --alter --partitions 3 --replica-assignment 101,101,101 --topic " + name);

        assertThat(ok(via, "topics --list --json --topic " + via + ".*a"))
                .isEqualTo("[\"" + via + "-a\",\"" + name + "\"]\n");
        assertThat(ok(via, "topics --describe --topic " + name))
                .contains("PartitionCount: 3\tReplicationFactor: 1\tConfigs: min.insync.replicas=1,retention.ms=5\n")
                .endsWith("\tPartition: 2\tLeader: 101\tReplicas: 101\tIsr: 101\tElr: \tLastKnownElr: \n");
        assertThat(ok(via, "topics --describe --unavailable-partitions")).isEmpty();
        assertThat(ok(via, "topics --describe --at-min-isr-partitions --topic " + name))
                .hasLineCount(3);
        assertThat(ok(via, "topics --describe --topics-with-overrides --json --topic " + via + ".*a"))
                .contains("\"name\":\"" + name + "\"")
                .doesNotContain(via + "-a");

        assertThat(failure(via, "topics --delete --topic " + name)).contains("Delete topic " + name, "Add --yes");
        ok(via, "topics --delete --yes --topic " + name);
        assertThat(ok(via, "topics --list --topic " + via + ".*a")).isEqualTo(via + "-a\n");
        assertThat(failure(via, "topics --describe --topic " + name)).contains("UNKNOWN_TOPIC_OR_PARTITION");
        ok(via, "topics --delete --yes --if-exists --topic " + name);
    }

    @ParameterizedTest
    @ValueSource(strings = {BROKER, CONTROLLER})
    void configs(String via) {
        String topic = "configs-" + via;
        ok(via, "topics --create --topic " + topic);
        ok(via, "configs --alter --add-config cleanup.policy=[compact,delete],flush.ms=7 --topic " + topic);
        ok(via, "configs --alter --delete-config flush.ms --entity-type topics --entity-name " + topic);
        assertThat(ok(via, "configs --describe --json --topic " + topic))
                .isEqualTo("[{\"entity\":{\"topics\":\"" + topic
                        + "\"},\"configs\":{\"cleanup.policy\":\"compact,delete\"}}]\n");
        assertThat(failure(via, "configs --alter --add-config retention.mss=1 --topic " + topic))
                .contains("Did you mean retention.ms?");

        ok(
                via,
                "configs --alter --broker 101 --add-config listener.name.x.ssl.key.password=hunter2,log.cleaner.threads=2");
        assertThat(ok(via, "configs --describe --entity-type brokers"))
                .contains(
                        "log.cleaner.threads=2", "ssl.key.password=null sensitive=true", "Default configs for brokers")
                .doesNotContain("hunter2");
        assertThat(failure(via, "configs --alter --broker-defaults --add-config node.id=1"))
                .contains("cannot change");

        ok(via, "configs --alter --add-config consumer.session.timeout.ms=50000 --group " + via);
        assertThat(ok(via, "configs --describe --entity-type groups"))
                .contains("Dynamic configs for group " + via + " are:\n  consumer.session");

        String node = via.equals(BROKER) ? "101" : "1";
        ok(via, "configs --alter --add-config io.netty=ERROR --broker-logger " + node);
        assertThat(ok(via, "configs --describe --broker-logger " + node)).contains("  io.netty=ERROR ");
    }

    @ParameterizedTest
    @ValueSource(strings = {BROKER, CONTROLLER})
    void quotasAndCredentials(String via) {
        ok(
                via,
                "configs --alter --add-config producer_byte_rate=1024 --entity-type clients --entity-default --entity-type users --entity-name "
                        + via);
        assertThat(ok(via, "configs --describe --entity-type users --entity-type clients"))
                .contains("Quota configs for user-principal '" + via
                        + "', the default client-id are producer_byte_rate=1024.0\n");
        ok(
                via,
                "configs --alter --add-config SCRAM-SHA-256=[iterations=4097,password=a],SCRAM-SHA-512=[password=b] --user "
                        + via);
        ok(via, "configs --alter --delete-config SCRAM-SHA-512 --user " + via);
        assertThat(ok(via, "configs --describe --user " + via))
                .isEqualTo("SCRAM credential configs for user-principal '" + via
                        + "' are SCRAM-SHA-256=iterations=4097\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {BROKER, CONTROLLER})
    void acls(String via) {
        String who = "User:" + via;
        ok(
                via,
                "acls --add --consumer --group g --resource-pattern-type prefixed --topic " + via
                        + " --allow-principal " + who);
        ok(via, "acls --add --cluster --operation DescribeConfigs --deny-host 127.0.0.9 --deny-principal " + who);
        assertThat(ok(via, "acls --list --resource-pattern-type match --topic " + via + "-1"))
                .contains("name=" + via + ", patternType=PREFIXED", "operation=READ", "operation=DESCRIBE,");
        assertThat(failure(via, "acls --remove --resource-pattern-type prefixed --topic " + via))
                .contains("operation=READ", "Add --yes");
        ok(via, "acls --remove --force --resource-pattern-type prefixed --topic " + via);
        ok(via, "acls --remove --yes --resource-pattern-type any --group g --operation Read --allow-principal " + who);
        assertThat(ok(via, "acls --list --json --principal " + who))
                .isEqualTo(
                        "[{\"resourceType\":\"CLUSTER\",\"resourceName\":\"kafka-cluster\",\"patternType\":\"LITERAL\",\"principal\":\""
                                + who
                                + "\",\"host\":\"127.0.0.9\",\"operation\":\"DESCRIBE_CONFIGS\",\"permission\":\"DENY\"}]\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {BROKER, CONTROLLER})
    void nodes(String via) {
        assertThat(ok(via, "cluster cluster-id")).isEqualTo("Cluster ID: " + cluster.id() + "\n");
        assertThat(ok(via, "cluster list-endpoints")).contains(via.equals(BROKER) ? "\n101 " : "\n1 ");
        assertThat(failure(via, "cluster unregister --yes --id 999")).contains("BROKER_ID_NOT_REGISTERED");
        assertThat(failure(via, "cluster unregister-controller --yes --id 1")).contains("is a voter");
    }

    @Test
    void anUpgradeGetsPastAStaleRegistration() {
        registerStaleController(7);
        assertThat(failure(BROKER, "features upgrade --release-version 4.4"))
                .contains("Controller 7", "unregister-controller --id 7");
        ok(CONTROLLER, "cluster unregister-controller --yes --id 7");
        assertThat(ok(BROKER, "features upgrade --dry-run --release-version 4.4"))
                .contains("kraft.version can be upgraded to 1.");
        assertThat(ok(CONTROLLER, "features describe")).contains("FinalizedVersionLevel: 4.1-IV1");

        ok(BROKER, "features upgrade --release-version 4.4");
        Await.that("the new levels")
                .untilAsserted(() -> assertThat(ok(CONTROLLER, "features describe --json --node-id 1"))
                        .contains(
                                "\"kraft.version\":{\"supportedMin\":0,\"supportedMax\":1,\"finalized\":1}",
                                "\"finalized\":33"));
        assertThat(failure(CONTROLLER, "features downgrade --yes --metadata 4.3"))
                .contains("The lowest that can is 4.4-IV2");
        assertThat(ok(CONTROLLER, "features disable --yes --feature share.version"))
                .isEqualTo("share.version was disabled.\n");
        ok(BROKER, "cluster unregister-controller --yes --id 7");
        assertThat(failure(BROKER, "cluster unregister-controller --yes --id 7"))
                .contains("CONTROLLER_ID_NOT_REGISTERED");
    }

    private static void registerStaleController(int id) {
        var request = new ControllerRegistrationRequestData().setControllerId(id);
        request.listeners()
                .add(new ControllerRegistrationRequestData.Listener()
                        .setName("CONTROLLER")
                        .setHost("127.0.0.1")
                        .setPort(Ports.next()));
        request.features()
                .add(new ControllerRegistrationRequestData.Feature()
                        .setName("metadata.version")
                        .setMaxSupportedVersion((short) 27));
        assertThat(cluster.client()
                        .call(request, ControllerRegistrationResponseData.class)
                        .errorCode())
                .isZero();
    }

    private static String ok(String via, String commandLine) {
        return run(via, commandLine).successfulOutput();
    }

    private static String failure(String via, String commandLine) {
        Result result = run(via, commandLine);
        assertThat(result.exitCode()).as(result.toString()).isEqualTo(1);
        return result.err();
    }

    private static Result run(String via, String commandLine) {
        String address = via.equals(BROKER) ? cluster.bootstrapServers() : cluster.bootstrapControllers();
        return Result.ofQuorate((commandLine + " --bootstrap-" + via + " " + address).split(" ", -1));
    }
}
