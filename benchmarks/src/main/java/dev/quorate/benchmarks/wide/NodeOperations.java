package dev.quorate.benchmarks.wide;

import static dev.quorate.benchmarks.wide.Operation.read;
import static dev.quorate.benchmarks.wide.Operation.untimed;
import static dev.quorate.benchmarks.wide.Operation.write;

import dev.quorate.harness.Requests;
import dev.quorate.harness.StandInBrokers;
import java.util.List;
import org.apache.kafka.clients.admin.EndpointType;
import org.apache.kafka.clients.admin.FeatureUpdate.UpgradeType;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.AllocateProducerIdsRequestData;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.BrokerHeartbeatRequestData;
import org.apache.kafka.common.message.BrokerHeartbeatResponseData;
import org.apache.kafka.common.message.BrokerRegistrationResponseData;
import org.apache.kafka.common.message.ControllerRegistrationRequestData;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeClusterResponseData;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.message.ElectLeadersResponseData;
import org.apache.kafka.common.message.UnregisterBrokerRequestData;
import org.apache.kafka.common.message.UnregisterControllerRequestData;
import org.apache.kafka.common.message.UpdateFeaturesRequestData;
import org.apache.kafka.common.message.UpdateFeaturesRequestData.FeatureUpdateKey;
import org.apache.kafka.common.protocol.ApiMessage;

/** Brokers, controllers and features. */
final class NodeOperations {
    private static final int BROKER = 3001;
    private static final int CONTROLLER = 99;

    private NodeOperations() {}

    static List<Operation> all() {
        return List.of(
                write(
                        "BrokerRegistration",
                        1,
                        client -> StandInBrokers.registration(client.stage.cluster.id(), BROKER)),
                write("BrokerHeartbeat, unfence", 1, NodeOperations::heartbeat),
                read(
                        "BrokerHeartbeat, routine",
                        NodeOperations::heartbeat,
                        BrokerHeartbeatResponseData.class,
                        reply -> !reply.isFenced()),
                write(
                        "AllocateProducerIds",
                        1,
                        client -> new AllocateProducerIdsRequestData()
                                .setBrokerId(BROKER)
                                .setBrokerEpoch(epoch(client))),
                write(
                        "BrokerHeartbeat, shut down",
                        1,
                        client -> heartbeat(client).setWantShutDown(true)),
                write("UnregisterBroker", 1, client -> new UnregisterBrokerRequestData().setBrokerId(BROKER)),
                write("ControllerRegistration", 1, client -> registerController()),
                write(
                        "UnregisterController",
                        1,
                        client -> new UnregisterControllerRequestData().setControllerId(CONTROLLER)),
                untimed(client -> setGroupVersion(0, UpgradeType.SAFE_DOWNGRADE)),
                write("UpdateFeatures", 1, client -> setGroupVersion(1, UpgradeType.UPGRADE)),
                read(
                        "DescribeCluster",
                        client -> new DescribeClusterRequestData().setEndpointType(EndpointType.CONTROLLER.id()),
                        DescribeClusterResponseData.class,
                        reply -> reply.brokers().size() == 3),
                read(
                        "DescribeQuorum",
                        client -> Requests.describeQuorum(),
                        DescribeQuorumResponseData.class,
                        reply -> reply.nodes().size() == 3),
                read(
                        "ApiVersions",
                        client -> new ApiVersionsRequestData()
                                .setClientSoftwareName("wide")
                                .setClientSoftwareVersion("1"),
                        ApiVersionsResponseData.class,
                        reply -> !reply.finalizedFeatures().isEmpty()));
    }

    /** As {@code leader-election --all-topic-partitions} asks. The reply names every topic. */
    static Operation electEverywhere() {
        return read(
                "ElectLeaders of all topics, none needed",
                client -> new ElectLeadersRequestData().setTopicPartitions(null),
                ElectLeadersResponseData.class,
                reply -> !reply.replicaElectionResults().isEmpty());
    }

    private static BrokerHeartbeatRequestData heartbeat(Client client) {
        return client.stage
                .brokers
                .heartbeat(StandInBrokers.FIRST_ID)
                .setBrokerId(BROKER)
                .setBrokerEpoch(epoch(client));
    }

    private static long epoch(Client client) {
        return client.latest(BrokerRegistrationResponseData.class).brokerEpoch();
    }

    private static ApiMessage registerController() {
        var request = new ControllerRegistrationRequestData()
                .setControllerId(CONTROLLER)
                .setIncarnationId(Uuid.randomUuid());
        request.listeners()
                .add(new ControllerRegistrationRequestData.Listener()
                        .setName("OTHER")
                        .setHost("127.0.0.1")
                        .setPort(1));
        request.features()
                .add(new ControllerRegistrationRequestData.Feature()
                        .setName("metadata.version")
                        .setMinSupportedVersion((short) 1)
                        .setMaxSupportedVersion(Short.MAX_VALUE));
        return request;
    }

    private static ApiMessage setGroupVersion(int level, UpgradeType direction) {
        var request = new UpdateFeaturesRequestData();
        request.featureUpdates()
                .add(new FeatureUpdateKey()
                        .setFeature("group.version")
                        .setMaxVersionLevel((short) level)
                        .setUpgradeType(direction.code()));
        return request;
    }
}
